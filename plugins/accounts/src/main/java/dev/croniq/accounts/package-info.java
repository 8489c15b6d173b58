/** Who may do what: users, API clients, and their keys and tokens. */
package dev.croniq.accounts;

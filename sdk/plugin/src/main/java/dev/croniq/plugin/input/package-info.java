/** The one place where untrusted input becomes a request record. */
package dev.croniq.plugin.input;

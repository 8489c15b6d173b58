/** What the launcher and the commands of plugins share: the session, the options of a store, and safe output. */
package dev.croniq.cli.shared;

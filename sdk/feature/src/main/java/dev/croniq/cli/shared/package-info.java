/** What the launcher and the commands of plugins share: the session, the options of a store, the log and safe output. */
package dev.croniq.cli.shared;

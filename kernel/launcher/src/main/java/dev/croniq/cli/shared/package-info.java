/** What commands share: the session, common options, the log, and safe output. */
package dev.croniq.cli.shared;

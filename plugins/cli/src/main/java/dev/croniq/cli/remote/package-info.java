/** The commands that talk to a running server, through its REST API. */
package dev.croniq.cli.remote;

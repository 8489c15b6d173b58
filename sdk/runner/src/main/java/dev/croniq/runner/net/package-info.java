/** The shell runner, which executes the commands that a Croniqfile gives its jobs. */
package dev.croniq.runner.net;

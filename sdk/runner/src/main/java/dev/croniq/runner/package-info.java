/** The runner SDK: a runner that executes jobs in handlers, and a producer that triggers them. */
package dev.croniq.runner;

/** The scheduler as a state machine: commands and the time go in, changes and answers come out. No I/O, no clock. */
package dev.croniq.engine;

/** The runners, and which of them gets which execution. */
package dev.croniq.engine.runners;

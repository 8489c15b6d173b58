/** The Croniqfile language: from text to definitions and settings. {@link dev.croniq.croniqfile.CroniqfileLoader} is the way in. */
package dev.croniq.croniqfile;

/** The fault suite: breaks real processes under load, then accounts for every fire. {@code bin/faults} is the long run. */
package dev.croniq.faults;

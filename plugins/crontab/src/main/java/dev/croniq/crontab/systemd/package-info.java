/** Reads timers and their services as systemd does, from a copy of its folders. */
package dev.croniq.crontab.systemd;

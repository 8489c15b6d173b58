/** Decides what is worth an alert, stores it with its cause, and delivers it. */
package dev.croniq.alerts;

/** Raises alerts in the commit of their cause. */
package dev.croniq.engine.alerts;

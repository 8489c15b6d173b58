/** How a plugin delivers alerts. */
package dev.croniq.plugin.alert;

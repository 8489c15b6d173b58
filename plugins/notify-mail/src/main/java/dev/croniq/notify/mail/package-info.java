/** Delivers alerts by mail. */
package dev.croniq.notify.mail;

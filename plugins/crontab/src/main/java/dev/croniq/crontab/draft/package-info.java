/** The Croniqfile that an import writes, and its summary, whatever the jobs come from. */
package dev.croniq.crontab.draft;

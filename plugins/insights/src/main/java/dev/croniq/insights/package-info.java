/** Says why a job did or did not run, and what will run next. */
package dev.croniq.insights;

/** Serves the dashboard, whose sources are in {@code plugins/ui/web}. */
package dev.croniq.ui;

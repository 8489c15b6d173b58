/** What all plugins share: their context, the JSON mapper, and the ways to refuse. */
package dev.croniq.plugin;

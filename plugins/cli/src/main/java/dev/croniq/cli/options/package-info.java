/** Options that local and remote commands share. */
package dev.croniq.cli.options;

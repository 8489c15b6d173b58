/** How a plugin claims a block of the Croniqfile and reads it. The kernel reads its own blocks with the same tools. */
package dev.croniq.plugin.language;

/** What a plugin needs to take part in running the kernel. Start at {@link dev.croniq.feature.Feature}. */
package dev.croniq.feature;

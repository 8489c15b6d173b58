/** How the kernel and plugins put operations on the HTTP port. */
package dev.croniq.plugin.http;

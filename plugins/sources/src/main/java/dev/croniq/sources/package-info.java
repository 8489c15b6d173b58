/** Plans, applies and stores the Croniqfiles that are sent to the server. */
package dev.croniq.sources;

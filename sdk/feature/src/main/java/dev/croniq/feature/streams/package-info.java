/** What a caller follows or waits for: a log, the runs under way, or the end of one. */
package dev.croniq.feature.streams;

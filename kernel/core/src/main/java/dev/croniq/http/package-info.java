/** The REST API: a thin adapter over the operations. */
package dev.croniq.http;

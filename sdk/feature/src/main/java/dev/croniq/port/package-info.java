/** An HTTP port, with its limits on connections, bodies and time. */
package dev.croniq.port;

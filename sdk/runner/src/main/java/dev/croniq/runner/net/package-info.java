/** Addresses, trust and proxies, for every HTTP client. */
package dev.croniq.runner.net;

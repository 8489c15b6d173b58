/** What a runner and the server both need, written once. */
package dev.croniq.runner.common;

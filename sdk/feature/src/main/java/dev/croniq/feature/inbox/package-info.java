/** Carries out what applications have enqueued inside their own transactions. */
package dev.croniq.feature.inbox;

/** The tests that every store must pass: extend {@link dev.croniq.store.contract.StoreContract}. */
package dev.croniq.store.contract;

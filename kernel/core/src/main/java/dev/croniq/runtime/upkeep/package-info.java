/** Work in the background: retention. */
package dev.croniq.runtime.upkeep;

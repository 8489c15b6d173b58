/** Work in the background: retention, and watching the Croniqfile. */
package dev.croniq.runtime.upkeep;

/** The language server, {@code croniq lsp}. */
package dev.croniq.lsp;

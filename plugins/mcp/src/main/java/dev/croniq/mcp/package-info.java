/** The MCP server: a table of tools over the operations, at {@code /mcp} and through {@code croniq mcp}. */
package dev.croniq.mcp;

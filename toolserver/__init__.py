"""The MCP side: one light process for each client."""

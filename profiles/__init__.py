"""Which tools a client is shown."""

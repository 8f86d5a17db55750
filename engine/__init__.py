"""The process that owns a home's data."""

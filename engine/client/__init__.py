"""Finds or starts the engine and calls it. The only part of the engine that a toolserver imports."""

"""Upkeep, and the briefing that opens a chat."""

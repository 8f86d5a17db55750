"""Storing, reading, changing and removing memories."""

"""Changing the embedding model, and saying when it should be changed."""

"""Stretches of work that group memories."""

"""Alembic's environment and the format versions."""

"""Which tools exist, and what arguments they accept."""

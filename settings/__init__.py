"""What the user configures, and where a home keeps its files."""

"""What the engine holds and how it is doing."""

"""The `recallery` command."""

"""How-tos, and how well each has worked."""

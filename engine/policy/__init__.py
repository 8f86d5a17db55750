"""Reading and setting the rules that the other domains follow."""

"""What callers say of a memory, and what follows from it."""

"""The last turns of a chat, word for word."""

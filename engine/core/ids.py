import secrets

# No vowels, so that an id never spells a word, and no characters that look alike.
_LETTERS = "bcdfghjkmnpqrstvwxz"
_CHARACTERS = _LETTERS + "23456789"


def new_id() -> str:
    """About 52 random bits. The first character is a letter, so that no client turns an id into a number."""
    return secrets.choice(_LETTERS) + "".join(secrets.choice(_CHARACTERS) for _ in range(10))

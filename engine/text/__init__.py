"""Reading text without a model: terms, languages, passages and times."""

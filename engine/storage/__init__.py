"""The database and the two indexes. All SQL that is specific to a dialect is here."""

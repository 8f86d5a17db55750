"""Ranking memories against a query: understand, gather, score, cut."""

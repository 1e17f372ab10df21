"""Estimates whether each candidate language is really present in the text."""

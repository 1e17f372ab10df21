"""Helpers that several formats use: archives, compression, folders, in-place edits and safe quoting."""

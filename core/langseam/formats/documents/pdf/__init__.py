"""Reads the text layer of a PDF, in reading order."""

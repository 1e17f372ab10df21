"""Reads and marks Markdown. The text is the whole file, so it can be edited. Only its prose is tracked."""

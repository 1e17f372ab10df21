"""Markdown: the file itself is the text, so that it can be edited, and only its prose is tracked."""

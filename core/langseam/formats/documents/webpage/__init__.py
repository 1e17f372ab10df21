"""Reads the visible text of HTML and XHTML, and writes copies with `lang` and `dir` where they are needed."""

"""HTML and XHTML: the visible text, and a copy with `lang` and `dir` where they are needed."""

"""The text view, in which the text is edited and each span is tinted in its language's colour."""

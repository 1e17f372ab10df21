"""PDF: its text layer, in reading order."""

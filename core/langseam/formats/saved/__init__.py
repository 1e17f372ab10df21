"""Saved work: one JSON file with the text, the settings, the result and the corrections."""

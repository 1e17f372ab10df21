"""The tinted, editable text."""

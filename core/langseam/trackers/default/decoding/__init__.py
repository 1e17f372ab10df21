"""Turns the words' posteriors into spans, switches and their confidences."""

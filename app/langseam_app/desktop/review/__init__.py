"""Correcting the result: the correction commands, and the queue of places to review."""

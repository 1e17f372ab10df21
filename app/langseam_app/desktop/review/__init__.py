"""Correcting the result: the correction commands, and the Review, Check and Phrases panels."""

"""Correcting the result: the commands, and the Review, Check and Phrases panels."""

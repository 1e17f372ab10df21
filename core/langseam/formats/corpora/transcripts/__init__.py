"""Transcripts of speech: CHAT, ELAN and Praat."""

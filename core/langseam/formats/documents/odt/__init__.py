"""OpenDocument text: its words, and a copy with their proofing languages."""

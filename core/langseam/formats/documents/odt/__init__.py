"""Reads OpenDocument text files, and writes copies with proofing languages."""

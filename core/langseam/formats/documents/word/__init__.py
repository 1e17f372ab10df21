"""Reads Word files, and writes copies with proofing languages."""

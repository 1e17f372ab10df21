"""Word files: read, and written with proofing languages."""

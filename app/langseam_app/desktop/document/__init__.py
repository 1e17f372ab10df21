"""The document and what is known of it, in plain Python without Qt."""

"""The session that the views share, and the background work that keeps it up to date."""

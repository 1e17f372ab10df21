"""Empty since the list of switches moved to `review`. It goes with its layer in pyproject.toml."""

"""Files that have their own tokens, which are never cut anew."""

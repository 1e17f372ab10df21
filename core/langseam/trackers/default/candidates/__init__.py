"""Chooses each text's candidate languages: the few that it may be written in."""

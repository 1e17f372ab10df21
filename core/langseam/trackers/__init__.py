"""The trackers, which find the languages in a text. `registry` lists them; `base` holds their interface."""

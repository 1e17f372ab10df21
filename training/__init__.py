"""Fits the weights in `core/langseam/weights.json`. It is not shipped. See "Refitting" in docs/tracker.md."""

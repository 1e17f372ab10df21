from benchmarks.visible_words import visible_words  # noqa: F401

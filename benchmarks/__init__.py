"""Measures accuracy and speed. Run each module from the repository's root: `python -m benchmarks.NAME`."""

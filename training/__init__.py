"""Fits the default tracker's weights. It is not shipped. See README.md."""

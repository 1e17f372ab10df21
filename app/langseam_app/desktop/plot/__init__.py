"""The plot of the trackers' curves."""

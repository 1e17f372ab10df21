"""The plot of the trackers' spans, switches, curves and alarms along the text.

`scene` lays the plot out, `painter` draws it, and `view` handles the mouse and the keys.
"""

"""The plot of the trackers' spans, switches, curves and alarms along the text.

`scene` lays the plot out, `painter` draws it, `view` handles input, and `picture` exports it.
"""

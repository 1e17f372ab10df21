"""The session that the views share, and the background work that keeps it up to date.

Start with `session`. It owns a `DocumentState` (the data), a `Scheduler` (which runs the trackers) and a
`Learning` (which fits the review model).
"""

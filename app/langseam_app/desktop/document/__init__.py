"""The window's model, in plain Python without Qt: the open text, and what the trackers found in it.

Start with `document` (the text and its undo history), `analysis` (a tracker's partial result) and `findings`
(that result with the user's corrections, as the views show it).
"""

"""The bits, histogram and mixture trackers: the papers' estimators, used to find change points in text.

They know no language. `segment_labelling` then names the language between each two change points.
"""

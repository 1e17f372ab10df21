"""The papers' models applied to text: the bits, histogram and mixture trackers, which know no language."""

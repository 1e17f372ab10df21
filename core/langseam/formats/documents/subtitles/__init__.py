"""SRT and WebVTT: the words of the cues, a copy with `<lang>` spans, and a file for each language."""

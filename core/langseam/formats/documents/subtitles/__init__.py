"""Reads SRT and WebVTT subtitles, marks WebVTT with `<lang>` spans, and splits either by language."""

"""Reads SRT, WebVTT and ASS subtitles, marks WebVTT with `<lang>` spans, and splits SRT and WebVTT."""

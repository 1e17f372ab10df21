"""Cuts text into words, tokens, sentences and lines, each with its offset in code points.

`word_stage.read_words` is the entry point for the trackers. `tokens` and `sentences` serve the summary and
the exports.

The compiled functions here share three arguments. `codes` is the text as code points (codes.py), `entries` is
the alphabet's table of what each code point is (alphabet.py), and `words` is an array of `Word` records
(words.py).
"""

"""The default tracker, which labels every word with the help of the language profiles.

Start at `pipeline.py`, which runs the stages in order. `docs/tracker.md` follows one sentence through them.

These terms recur. A *chunk* is the piece of input that is decided in one call. A *text* is one record of a
collection within the chunk, or the whole chunk if there are no records. A *slot* is a language's index in the
profiles. A word's *cost* in a language is a scaled and capped negative log-probability, counted from that of
its best language, in `STEPS` to a nat. A *gap* is what lies between two words, such as a space or a sentence
end.
"""

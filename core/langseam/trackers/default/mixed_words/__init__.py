"""Finds mixed words: a stem of one language, its origin, with an affix of another, its host.

Tracking does not need this, so it runs only for callers that ask about words, on the stages' outputs.
"""

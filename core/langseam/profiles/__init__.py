"""Language profiles: how they are built, stored and loaded, and how they score words.

A language's profile is a list of its words with their frequencies, and a character n-gram model for the words
that the list lacks. `current.current_model` loads the profiles, `scoring.score_words` uses them, and `names`
lists the languages.
"""

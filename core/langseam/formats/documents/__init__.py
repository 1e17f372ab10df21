"""Readers and markers for documents: Markdown, HTML, EPUB, Word, ODT, PDF and subtitles.

A reader extracts the text to track from a file's *markup* (its source, tags included). A marker writes a copy
of the file with language *marks*, such as `lang="fr"`. It parses the file again, asks `mark_plan` which
*stretches* (ranges of text in one language) lack the right mark, and in most formats asks `mark_placement`
where in the markup those marks can go.

An *offset* counts characters of the extracted text, and a *position* counts characters of the markup.
"""

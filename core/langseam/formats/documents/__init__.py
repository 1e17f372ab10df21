"""Readers and markers for documents: Markdown, HTML, EPUB, Word, ODT, PDF and subtitles."""

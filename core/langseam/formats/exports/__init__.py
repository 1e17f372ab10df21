"""Exporters, which write a result as a new file: CSV, HTML, Word, SSML or CoNLL-U."""

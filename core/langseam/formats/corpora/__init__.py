"""Readers and markers for corpora: tables, token files, transcripts and chats."""

"""Chats and dialogues. Only the messages are read as text, and the marked copy is a CSV table."""

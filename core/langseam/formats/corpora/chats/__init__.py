"""Chats: the messages, without names, stamps or system lines. Marking gives a table."""

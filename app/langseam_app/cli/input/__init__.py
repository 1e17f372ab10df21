"""Finds and reads a command's inputs: files, folders and standard input."""

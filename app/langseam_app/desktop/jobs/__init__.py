"""Runs work in other threads and processes, so that the window never stalls."""

"""Gathers the training text and the labelled sets from public repositories."""

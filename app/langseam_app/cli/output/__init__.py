"""Formats a command's output, and checks that writing it would destroy nothing."""

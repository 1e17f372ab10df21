"""The table of switches."""

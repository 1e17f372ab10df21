"""Judges short set-off phrases by themselves: those in italics, quotation marks, brackets, cells or lines."""

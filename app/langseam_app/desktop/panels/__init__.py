"""The Contents and Summary panels."""

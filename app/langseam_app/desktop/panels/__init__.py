"""The Contents, Summary and Settings panels."""

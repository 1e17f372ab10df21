"""The command and the dialog that teach a language."""

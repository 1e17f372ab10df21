"""The Switches panel: a table with a row for each switch."""

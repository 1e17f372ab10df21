"""Tables: the text is one column, and each row is a record. Marking adds four columns."""

"""What the papers' model holds at the cursor, or where Play has got to."""

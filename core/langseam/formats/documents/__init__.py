"""What the formats with tags share: walking their markup, and deciding which marks go where."""

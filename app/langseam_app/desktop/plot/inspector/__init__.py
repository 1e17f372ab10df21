"""The Inspector, which shows the internal state of a paper's model at the cursor or during Play."""

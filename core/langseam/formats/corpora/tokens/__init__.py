"""Files that are already tokenised: CoNLL-U, and a token a line. Their own tokens are kept."""

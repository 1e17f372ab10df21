"""Refines the posteriors of ambiguous words with gradient-boosted trees."""

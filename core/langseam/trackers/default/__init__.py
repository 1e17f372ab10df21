"""The default tracker. `stages.py` runs its stages in order, and each stage can be called alone."""

"""Makes the training folder, from which the profiles are built."""

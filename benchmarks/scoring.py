from training.metrics import fully_right, read, score  # noqa: F401

from training.markdown_tables import heading, row  # noqa: F401

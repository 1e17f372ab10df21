"""Prints Markdown tables, a row at a time."""


def row(*cells: object) -> None:
    """Prints the `cells` as one row."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    """Starts a table whose column titles are the `cells`."""
    print()
    row(*cells)
    row(*["---"] * len(cells))

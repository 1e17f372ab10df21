"""Lets `python -m langseam_app.cli` run the `langseam` command."""

from langseam_app.cli import main

if __name__ == "__main__":
    main()

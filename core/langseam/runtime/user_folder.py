"""The folder for the user's own data, and the environment variables that choose folders."""

import os
from pathlib import Path

from platformdirs import user_data_path

KERNELS_VARIABLE = "LANGSEAM_KERNELS"  # a folder for the compiled kernels, in place of Numba's choice
HOME_VARIABLE = "LANGSEAM_HOME"


def home() -> Path:
    """The folder for taught languages, preferences and unsaved work. It may not exist yet."""
    chosen = os.environ.get(HOME_VARIABLE)
    return Path(chosen) if chosen else user_data_path("langseam", appauthor=False)

"""The entry point of the standalone application's two programs, `langseam` and `langseam-app`."""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path

from processors import best_kind, environment

CONTENTS = Path(__file__).parent
os.environ.update(environment(CONTENTS, best_kind(CONTENTS)))
multiprocessing.freeze_support()

if sys.argv[1:3] == [
    "-P",
    "-m",
]:  # stands in for `python -P -m MODULE`, by which langseam starts subprocesses
    del sys.argv[:3]
    runpy.run_module(sys.argv[0], run_name="__main__")
elif Path(sys.executable).stem == "langseam-app":
    from langseam_app.desktop import main

    main()
else:
    from langseam_app.cli import main

    main()

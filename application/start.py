"""What both of the application's programs run."""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path

from processors import best_kind, environment

CONTENTS = Path(__file__).parent
os.environ.update(environment(CONTENTS, best_kind(CONTENTS)))
multiprocessing.freeze_support()

if sys.argv[1:3] == ["-P", "-m"]:  # as the library and the window start a process of their own
    del sys.argv[:3]
    runpy.run_module(sys.argv[0], run_name="__main__")
elif Path(sys.executable).stem == "langseam-app":
    from langseam_app.desktop import main

    main()
else:
    from langseam_app.cli import main

    main()

# PyInstaller's recipe: the window and the command line, with their contents in one folder.
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

OURS = ("langseam", "langseam_app")
found = Analysis(
    ["start.py"],
    datas=[*copy_metadata("langseam"), *(each for name in OURS for each in collect_data_files(name))],
    hiddenimports=[each for name in OURS for each in collect_submodules(name)],  # many are loaded by name
    excludes=["tkinter", "setuptools", "pyarrow"],  # the last is optional, and very large
    module_collection_mode=dict.fromkeys(OURS, "py"),  # kernels are filed under a hash of these sources
)
code = PYZ(found.pure)
programs = [
    EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, contents_directory="contents")
    for name, console in (("langseam-app", False), ("langseam", True))
]
COLLECT(*programs, found.binaries, found.datas, name="langseam")
(Path(workpath) / "libraries.txt").write_text("\n".join(source for _, source, _ in found.binaries))

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import langseam
from langseam import engine
from langseam.settings import Settings
from langseam.trackers.default import pipeline

CALLER = """
from langseam.runtime.jit import kernel
from langseam.callee import answer

@kernel
def ask():
    return answer()
"""
CALLEE = "from langseam.runtime.jit import inner\n\n@inner\ndef answer():\n    return {}\n"
ASK = "from langseam.caller import ask; print(ask(), sum(ask.stats.cache_hits.values()))"


def run(code, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.fixture
def package(tmp_path):
    copy = tmp_path / "langseam"
    shutil.copytree(
        Path(langseam.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__", "*.bin")
    )
    (copy / "caller.py").write_text(CALLER)
    (copy / "callee.py").write_text(CALLEE.format(1))
    return copy


def test_a_kernel_is_kept_until_code_that_it_imports_changes(package):
    assert [run(ASK, PYTHONPATH=str(package.parent)) for _ in range(2)] == [["1", "0"], ["1", "1"]]
    (package / "callee.py").write_text(CALLEE.format(22))
    assert run(ASK, PYTHONPATH=str(package.parent)) == ["22", "0"]


def test_comments_docstrings_and_code_that_a_kernel_does_not_import_leave_it_compiled(package):
    run(ASK, PYTHONPATH=str(package.parent))
    documented = CALLER.replace("():\n", '():\n    """Asks."""\n')
    (package / "caller.py").write_text(f'"""Calls."""\n# A comment.\n{documented}')
    (package / "callee.py").write_text(CALLEE.format("1  # one"))
    (package / "experiments" / "news.py").write_text("CHANGED = True\n")
    assert [run(ASK, PYTHONPATH=str(package.parent)) for _ in range(2)] == [["1", "1"]] * 2


def test_a_kernel_whose_file_was_lost_works_beside_a_caller_that_was_compiled_before(package):
    (package / "callee.py").write_text(
        "import numpy as np\nfrom langseam.runtime.jit import kernel\n\n"
        "@kernel\ndef answer():\n    return np.ones(1)\n"
    )
    imports, path = "from langseam.caller import answer, ask; ", str(package.parent)
    run(imports + "answer(), ask()", PYTHONPATH=path)
    (lost,) = package.rglob("*.answer.*.nbc")
    lost.unlink()
    assert [run(imports + "print(*ask(), *answer())", PYTHONPATH=path) for _ in range(2)] == [["1.0"] * 2] * 2


def test_kernels_are_kept_where_the_environment_says(package, tmp_path):
    environment = {"PYTHONPATH": str(package.parent), "LANGSEAM_KERNELS": str(tmp_path)}
    assert [run(ASK, **environment) for _ in range(2)] == [["1", "0"], ["1", "1"]]
    assert [*tmp_path.glob("langseam.caller.ask*")] and not [*package.rglob("*.nbc")]


def test_the_stages_are_compiled_ahead_for_the_types_that_they_are_called_with():
    langseam.track("This loads the kernel.")
    listed = pipeline.stage_jobs(pipeline.decide.signatures[0])
    before = {kernel: set(kernel.signatures) for kernel, *_ in listed}
    text, settings = "Now they run one by one.", Settings.of()
    engine.lanes(text, settings, *engine.chunks(text, settings))
    for kernel, *types in listed:
        if kernel is not pipeline.write_rows:  # the lanes have no need of it
            assert tuple(types) in kernel.signatures
            assert set(kernel.signatures) - before[kernel] <= {tuple(types)}


@pytest.mark.skipif(sys.platform != "linux", reason="it names Linux's cache folder")
def test_kernels_run_where_no_cache_can_be_written(package):
    blocked = package / "__pycache__"
    blocked.touch()  # not even root can make a folder here
    assert run(ASK, PYTHONPATH=str(package.parent), XDG_CACHE_HOME=str(blocked), NUMBA_CACHE_DIR="") == [
        "1",
        "0",
    ]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.parametrize("awaited", ["numba", "numba.cpython.unicode"], ids=["importing", "loading kernels"])
def test_a_process_forked_during_another_threads_first_track_can_track(awaited):
    code = f"""
import os, signal, sys, threading, time
import langseam
first = threading.Thread(target=lambda: langseam.track("The first call is slow."))
first.start()
while {awaited!r} not in sys.modules and first.is_alive():
    time.sleep(0.001)
if not os.fork():
    signal.alarm(120)
    print(langseam.track("Le second appel ne doit pas attendre.").language, flush=True)
    os._exit(0)
os.wait()
"""
    assert run(code) == ["fr"]


def test_a_kernel_folder_that_does_not_exist_is_made_even_if_no_other_can_be_written(package, tmp_path):
    (package / "__pycache__").touch()
    environment = {"PYTHONPATH": str(package.parent), "LANGSEAM_KERNELS": str(tmp_path / "new" / "kernels")}
    environment |= {"XDG_CACHE_HOME": str(package / "__pycache__"), "NUMBA_CACHE_DIR": ""}
    assert [run(ASK, **environment) for _ in range(2)] == [["1", "0"], ["1", "1"]]


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda whole: whole[: len(whole) // 2], lambda whole: whole[:-900] + bytes(900)],
    ids=["emptied", "truncated", "zeroed"],
)
def test_a_damaged_kernel_is_compiled_again_and_then_kept(package, tmp_path, damage):
    environment = {"PYTHONPATH": str(package.parent), "LANGSEAM_KERNELS": str(tmp_path)}
    run(ASK, **environment)
    for path in tmp_path.glob("langseam.caller.ask*"):
        path.write_bytes(damage(path.read_bytes()))
    assert [run(ASK, **environment) for _ in range(2)] == [["1", "0"], ["1", "1"]]


# Each process waits for the others just before it puts its first file in place, so that their saves overlap.
COMPILE_IN_STEP = """
import os, sys, numpy as np
from langseam.caller import double
def wait_once(event, arguments, waited=[]):
    if event == "os.rename" and str(arguments[1]).endswith((".nbi", ".nbc")) and not waited:
        waited.append(print(flush=True) or input())
sys.addaudithook(wait_once)
double(np.dtype(sys.argv[1]).type(3))
"""


def test_processes_that_compile_into_one_folder_keep_every_signature(package, tmp_path):
    (package / "caller.py").write_text(CALLER + "\n@kernel\ndef double(x):\n    return x + x\n")
    environment = {"PYTHONPATH": str(package.parent), "LANGSEAM_KERNELS": str(tmp_path)}
    kinds = ["int64", "float64", "complex128"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | environment}
    processes = [subprocess.Popen([sys.executable, "-c", COMPILE_IN_STEP, kind], **pipes) for kind in kinds]
    assert [process.stdout.readline().strip() for process in processes] == [b""] * 3
    for process in processes:
        process.communicate(b"\n", timeout=240)
        assert process.returncode == 0
    ask = "from langseam.caller import double as d"
    ask += "; print(d(3), d(3.5), d(3j), sum(d.stats.cache_hits.values()))"
    assert run(ask, **environment) == ["6", "7.0", "6j", "3"]

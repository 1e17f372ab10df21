"""Tests that need a real process: pipes, signals, a terminal, and workers."""

import json
import os
import pty
import signal
import subprocess
import sys
import time

import pytest

import langseam
from langseam_app.samples import SAMPLES

COMMAND = [sys.executable, "-m", "langseam_app.cli"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
TEXT = SAMPLES[0].path.read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    langseam.track(TEXT)  # compile here, so that no process has to say so


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, timeout=120, **options)


@pytest.mark.parametrize("command", [[], ["track"]])
def test_help_loads_neither_numpy_nor_numba(command):
    imports = run(*command, "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert b"click" in imports
    assert b"numpy" not in imports
    assert b"numba" not in imports


def test_provisional_switches_show_at_once_even_in_the_middle_of_a_character():
    content = TEXT.encode()
    cut = content.index("وعادت".encode()) + 1
    with subprocess.Popen([*COMMAND, "track", "-"], **PIPES) as process:
        process.stdin.write(content[:cut])
        process.stdin.flush()
        _, first = process.stdout.readline(), process.stdout.readline().decode()
        rest, errors = process.communicate(content[cut:], timeout=60)
    assert "Arabic (ar)" in first
    assert "(provisional)" in first
    final = [int(line.split()[1]) for line in rest.decode().splitlines() if "(provisional)" not in line]
    assert (final, errors) == ([switch.offset for switch in langseam.track(TEXT).switches], b"")


def test_workers_keep_the_order_given(tmp_path):
    names = [f"{number}.txt" for number in range(40, 0, -1)]
    for number, name in enumerate(names):
        (tmp_path / name).write_text(TEXT * (100 if number == 0 else 1), encoding="utf-8")
    outcome = run("track", *names[:9], "gone.txt", *names[9:], "-f", "csv")
    sources = [line.split('"')[1] for line in outcome.stdout.decode().splitlines()[1:]]
    assert list(dict.fromkeys(sources)) == names
    assert (outcome.returncode, outcome.stderr.count(b"gone.txt")) == (1, 1)


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT * 200, encoding="utf-8")
    with subprocess.Popen([*COMMAND, "track", "a.txt", "a.txt", "-f", "conllu"], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 0)


def offsets_in(path):
    lines = path.read_text("utf-8-sig").splitlines()[1:] if path.exists() else []
    return [int(line.split(",")[1]) for line in lines]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, b"one more line\n\xff"])
def test_streamed_rows_appear_as_they_are_final_and_stay(tmp_path, ending):
    output, text = tmp_path / "out.csv", TEXT * 30
    with subprocess.Popen([*COMMAND, "track", "-", "-o", "out.csv"], **PIPES) as process:
        process.stdin.write(text.encode())
        process.stdin.flush()
        deadline = time.monotonic() + 30
        while not offsets_in(output) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert offsets_in(output)
        time.sleep(1)  # for the rest of what was written to be read
        if isinstance(ending, bytes):
            message = process.communicate(ending, timeout=60)[1].decode()
            assert f"line {text.count(chr(10)) + 2} is not valid utf-8" in message
            text += "one more line\n"
        else:
            process.send_signal(ending)
            assert (process.wait(60), process.stderr.read()) == (128 + ending, b"")
    assert offsets_in(output) == [switch.offset for switch in langseam.track(text).switches]


def test_a_stream_that_fails_before_its_first_row_leaves_the_earlier_output(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    assert run("track", "-", "-o", "out.csv", input=b"\xff").returncode == 1
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_texts_taught_at_the_same_time_are_all_kept(tmp_path, home):
    texts = [f"{TEXT[:200]} and a {word} as well" for word in ("first", "second", "third")]
    script = "import sys, langseam; langseam.track('a'); print(flush=True); input()"
    script += "; langseam.teach('en', sys.argv[1:])"
    processes = [subprocess.Popen([sys.executable, "-c", script, text], **PIPES) for text in texts]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
        process.stdin.flush()
    assert [process.communicate(timeout=120)[1] for process in processes] == [b""] * 3
    assert sorted(json.loads((home / "languages" / "en.json").read_bytes())["texts"]) == texts


def test_a_terminal_gets_our_colours_but_not_the_texts_own_controls(tmp_path):
    (tmp_path / "a.txt").write_text("\x9b2J\x1b]0;title\x07 " + TEXT[250:400], encoding="utf-8")

    def shown(*arguments):
        main, terminal = pty.openpty()
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
        subprocess.run(
            [*COMMAND, "track", *arguments], stdout=terminal, env=environment, check=True, timeout=120
        )
        content = os.read(main, 4000).decode()
        os.close(terminal)
        os.close(main)
        return content

    run("track", "a.txt", "-o", "a.json")
    table = shown("a.json", "--spans")
    assert "\x1b[33m" in table
    assert not any(control in table + shown("a.json", "-f", "json") for control in ("\x9b", "\x1b]", "\x07"))


# The command, with tracking replaced by a step that says "ready" and then waits at an awkward moment.
STALLED = """
import multiprocessing, os, sys, time
from multiprocessing.connection import Connection
from langseam.runtime.safe_write import atomic_write
from langseam_app.cli import main, pipeline

def ready():
    os.write(1, b"ready\\n")
    time.sleep(600)

class Finalised:
    __del__ = lambda self: ready()

def half_sent(connection, content):
    os.write(connection.fileno(), bytes([0, 0, 1, 0]) + b"less than the 256 bytes promised")
    os._exit(9) if os.environ["MOMENT"] == "dying" else ready()

def stall(self, path, show_progress):
    if os.environ["MOMENT"] == "writing":
        with atomic_write(f"out/{os.getpid()}"):
            ready()
    elif os.environ["MOMENT"] == "finalising":
        Finalised()
    else:
        Connection._send_bytes = half_sent
    raise MemoryError

pipeline.Pipeline.track, pipeline.Pipeline.warm_up = stall, lambda self: None
if __name__ == "__main__":
    import langseam.runtime.processes
    langseam.runtime.processes.cores = lambda: 2
    multiprocessing.set_start_method(sys.argv.pop(1))
    main()
"""


@pytest.fixture
def start(tmp_path):
    """Starts Python in a process group of its own, with its temporary files in `out`."""
    (tmp_path / "stalled.py").write_text(STALLED)
    (tmp_path / "out").mkdir()
    for name in ("a.html", "b.html"):
        (tmp_path / name).write_text(TEXT, encoding="utf-8")
    started = []

    def start(*arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, *arguments],
            env=os.environ | {"TMPDIR": str(tmp_path / "out")} | environment,
            process_group=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **PIPES,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()


def stopped_by(process, number):
    """Sends the signal, and returns the exit status and messages once every worker has ended too."""
    os.killpg(process.pid, number) if number == signal.SIGINT else process.send_signal(number)
    errors = process.communicate(timeout=30)[1]
    return process.returncode, errors


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize(
    ("arguments", "moment", "number"),
    [
        ("track a.html b.html -o out/all.csv", "sending", signal.SIGINT),
        ("check a.html b.html -o out/all.csv", "sending", signal.SIGTERM),
        ("mark a.html b.html -o out/", "writing", signal.SIGINT),
        ("mark a.html b.html -o out/", "writing", signal.SIGTERM),
        ("track a.html -o out/a.csv", "finalising", signal.SIGINT),
    ],
)
def test_a_signal_ends_the_run_and_leaves_nothing(start, tmp_path, method, arguments, moment, number):
    process = start("stalled.py", method, *arguments.split(), MOMENT=moment)
    assert process.stdout.readline() == b"ready\n"
    assert stopped_by(process, number) == (128 + number, b"")
    assert [*(tmp_path / "out").iterdir()] == []


def test_the_workers_of_a_killed_run_remove_their_files_and_end(start, tmp_path):
    process = start("stalled.py", "fork", "mark", "a.html", "b.html", "-o", "out/", MOMENT="writing")
    assert process.stdout.readline() == b"ready\n"
    assert stopped_by(process, signal.SIGKILL) == (-signal.SIGKILL, b"")
    assert [*(tmp_path / "out").iterdir()] == []


def test_a_worker_that_dies_in_the_middle_of_a_result_is_reported(start):
    process = start("stalled.py", "fork", "track", "a.html", "b.html", MOMENT="dying")
    assert b"a worker stopped at a.html" in process.communicate(timeout=30)[1]
    assert process.returncode == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_compiling_leaves_nothing(start, tmp_path, number):
    process = start(*COMMAND[1:], "track", "a.html", LANGSEAM_KERNELS=str(tmp_path / "kernels"))
    # This folder is made when the first of the tracker's stages starts compiling.
    while not any((tmp_path / "out").glob("*/0")):
        assert process.poll() is None
        time.sleep(0.05)
    status, errors = stopped_by(process, number)
    assert (status, errors.count(b"\n"), [*(tmp_path / "out").iterdir()]) == (128 + number, 1, [])
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


def test_spawned_workers_give_what_one_process_does(start):
    code = "import multiprocessing as m, langseam_app.cli as c; m.set_start_method('spawn'); c.main()"
    arguments = ["track", "a.html", "b.html", "-f", "jsonl"]
    assert start("-c", code, *arguments).communicate(timeout=120) == (run(*arguments, "-j", "1").stdout, b"")


def test_work_goes_on_when_nobody_reads_the_messages(start, tmp_path):
    process = start(*COMMAND[1:], "mark", "gone.html", "a.html", "-o", "out/", "-j", "1")
    process.stderr.close()
    process.communicate(timeout=120)
    assert (process.returncode, [path.name for path in (tmp_path / "out").iterdir()]) == (1, ["a.html"])


def test_an_interrupted_run_into_the_input_folder_can_be_run_again(start, tmp_path):
    (tmp_path / "site").mkdir()
    for name in ("a.html", "b.html"):
        (tmp_path / name).rename(tmp_path / "site" / name)
    code = """
import time, langseam_app.cli, langseam.formats as formats
def mark_and_wait(*arguments, mark=formats.mark, **options):
    mark(*arguments, **options)
    print("ready", flush=True)
    time.sleep(600)
formats.mark = mark_and_wait
langseam_app.cli.main()
"""
    process = start("-c", code, "mark", "site", "-o", "site/marked/", "-j", "1")
    assert process.stdout.readline() == b"ready\n"
    assert stopped_by(process, signal.SIGINT) == (130, b"")
    assert run("mark", "site", "-o", "site/marked/").returncode == 0
    assert sorted(path.name for path in (tmp_path / "site/marked").glob("[!.]*")) == ["a.html", "b.html"]

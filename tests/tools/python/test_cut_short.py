"""A trace or index that is cut short during a call fails it. Any other SIGBUS is left as it was.

Each case has a process of its own.
"""

import os
import shutil
import signal
import subprocess
import sys

import pytest

CUTTING = """
import faulthandler, os, sys, time, traceseek
path = sys.argv[1]

def cut_during(work, path=path, size=1 << 16):
    def cut(task, done, total):
        if not done:
            time.sleep(0.07)  # nothing is mapped yet, and this makes the next report due
        elif done < total:
            os.truncate(path, size)
    time.sleep(0.07)  # so that the first report is due
    try:
        with traceseek.progress(cut):
            work()
    except OSError as error:
        print("through Arrow:", error)
    except traceseek.Error as error:
        print(error.status, error.needs_reopen, error.path == path, error)
"""
OTHER_FILE = """
import faulthandler, mmap, os, signal, sys, traceseek
path = sys.argv[1]

def touch_a_lost_page():
    with open(path + ".other", "w+b") as file:
        file.truncate(4096)
        mapped = mmap.mmap(file.fileno(), 4096)
        file.truncate(0)
        mapped[0]
"""


@pytest.fixture
def run(long_path, tmp_path):
    path = shutil.copy(long_path, tmp_path)
    environment = {**os.environ, "PYTHONFAULTHANDLER": ""}

    def run(script):
        words = [sys.executable, "-c", script, path]
        return subprocess.run(
            words, capture_output=True, text=True, cwd=tmp_path, env=environment, timeout=120
        )

    return run


@pytest.mark.parametrize(
    "work",
    [
        "traceseek.open(path, threads=1, force=True)",
        "list(four.query(max_depth=0))",
        "one.slice(path + '.json', max_depth=0)",
        "(faulthandler.enable(), list(one.query(max_depth=0)))",
    ],
)
def test_the_call_fails_and_the_interpreter_goes_on(run, work):
    done = run(
        CUTTING
        + "one, four = (traceseek.open(path, threads=threads) for threads in (1, 4))\n"
        + f"cut_during(lambda: {work})\n"
        + "print(traceseek.open(path).count() > 0, os.path.exists(path + '.json'))"
    )
    assert done.returncode == 0, done.stderr
    failure, afterwards = done.stdout.splitlines()
    assert failure.startswith("-7 True True ")
    assert "it was cut short" in failure  # and was not merely found to have changed
    assert afterwards == "True False"


@pytest.mark.parametrize("size", [0, 4096])
@pytest.mark.parametrize(
    "work",
    [
        "list(trace.query(max_depth=0))",
        "list(trace.top(by='name,caller'))",
        "list(trace.busy(grep='.'))",
        "trace.plot()",
    ],
)
def test_an_index_that_is_cut_short_fails_the_call_and_is_built_again(run, work, size):
    done = run(
        CUTTING
        + "trace = traceseek.open(path, threads=2)\n"
        + "(info,), count = trace.info(), trace.count()\n"
        + f"cut_during(lambda: {work}, info['index'], {size})\n"
        + "print(traceseek.open(path).count() == count)"
    )
    assert done.returncode == 0, done.stderr
    failure, afterwards = done.stdout.splitlines()
    assert failure.split()[1:3] == ["True", "True"]
    assert afterwards == "True"


def test_a_stream_fails_while_pyarrow_reads_it(run):
    done = run(
        CUTTING
        + "import pyarrow\n"
        + "events = traceseek.open(path, threads=1).query()\n"
        + "reader = pyarrow.RecordBatchReader.from_stream(events)\n"
        + "cut_during(reader.read_next_batch)"
    )
    assert done.stdout.startswith("through Arrow:"), done.stderr
    assert "it was cut short" in done.stdout


@pytest.mark.parametrize(
    ("steps", "dumps"),
    [
        ("ask(); touch_a_lost_page()", 0),
        ("ask(); os.kill(os.getpid(), signal.SIGBUS)", 0),
        ("faulthandler.enable(); ask(); touch_a_lost_page()", 1),
        ("ask(); faulthandler.enable(); ask(); touch_a_lost_page()", 1),
        ("ask(); faulthandler.enable(); ask(); faulthandler.disable(); touch_a_lost_page()", 0),
    ],
)
def test_any_other_bus_error_still_ends_the_process(run, steps, dumps):
    done = run(OTHER_FILE + "ask = lambda: traceseek.open(path).count(max_depth=1)\n" + steps)
    assert done.returncode == -signal.SIGBUS
    assert done.stderr.count("Fatal Python error: Bus error") == dumps

"""How fast answers reach Python. Indexes go where TRACESEEK_INDEX_DIR says.

python_speed.py arrow TRACE       the first 10 M events into a pyarrow table
python_speed.py window TRACE      100 ms from the middle into pandas, against json.load
python_speed.py workers TRACE...  indexing on two Dask workers against one, a thread each
"""

import json
import statistics
import sys
import time
from collections.abc import Callable

import traceseek


def seconds(work: Callable[[], object], runs: int) -> float:
    """The median. Freeing what the work gives is not counted."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        kept = work()
        times.append(time.perf_counter() - began)
        del kept
    return statistics.median(times)


def arrow(path: str) -> None:
    import pyarrow

    def read() -> pyarrow.Table:
        return pyarrow.table(traceseek.open(path).query(limit=10_000_000))

    rows = read().num_rows
    print(f"{rows} events, {rows / seconds(read, 5) / 1e6:.1f} M events/s")


def window(path: str) -> None:
    (info,) = traceseek.open(path).info()
    middle = (info["end"] - info["start"]) // 2

    def read() -> int:
        return len(traceseek.open(path).query(from_=middle, for_="100ms").to_pandas())

    rows, ours = read(), seconds(read, 9)
    print(f"{rows} events in {ours * 1000:.1f} ms", flush=True)
    with open(path, "rb") as file:
        theirs = seconds(lambda: json.load(file), 1)
    print(f"json.load takes {theirs:.1f} s, {theirs / ours:.0f} times as long")


def workers(*paths: str) -> None:
    from distributed import Client

    import traceseek.dask

    times = []
    for count in (1, 2):
        with Client(
            n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ):
            traceseek.dask.index(paths[:8], force=True)
            times.append(seconds(lambda: traceseek.dask.index(paths, force=True), 1))
    print(f"one worker {times[0]:.2f} s, two {times[1]:.2f} s: {times[0] / times[1]:.2f} times")


if __name__ == "__main__":
    measures: dict[str, Callable[..., None]] = {
        "arrow": arrow,
        "window": window,
        "workers": workers,
    }
    if len(sys.argv) < 3 or sys.argv[1] not in measures:
        sys.exit(__doc__)
    measures[sys.argv[1]](*sys.argv[2:])

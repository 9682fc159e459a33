"""A local cluster on loopback, whose workers are killed while they work."""

import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster
from support import building_elsewhere, command, rows_of

import traceseek.dask


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster) as connected:
        yield connected


def pid_waiting_for(path, pids):
    """The worker that has opened the draft of the trace's index."""
    for _ in range(3000):
        for pid in pids:
            if f"{path}.tseek.tmp" in [file.path for file in psutil.Process(pid).open_files()]:
                return pid
        time.sleep(0.02)
    raise TimeoutError


def test_top_survives_a_worker_killed_while_it_indexes(client, ranks, tmp_path):
    paths = [shutil.copy(path, tmp_path) for path in ranks]
    pids = client.run(os.getpid)
    with ThreadPoolExecutor(1) as caller, building_elsewhere(paths[1]):
        answer = caller.submit(traceseek.dask.top, paths, by="name,track", limit=0)
        os.kill(pid_waiting_for(paths[1], pids.values()), signal.SIGKILL)
    assert rows_of(answer.result()) == command("top", paths, by="name,track", limit=0)


def test_query_survives_a_worker_killed_between_partitions(client, ranks, tmp_path):
    def die_once(frame, mark=str(tmp_path / "died")):
        if frame["trace"].iloc[0] == ranks[1] and not os.path.exists(mark):
            os.mkdir(mark)
            os.kill(os.getpid(), signal.SIGKILL)
        return frame

    events = traceseek.dask.query(ranks, from_="2ms")
    frame = events.map_partitions(die_once, meta=events).compute()
    assert (tmp_path / "died").exists()
    assert rows_of(frame.sort_values("start", kind="stable")) == command(
        "query", ranks, from_="2ms"
    )

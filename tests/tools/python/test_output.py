"""What `Trace.slice` may replace, and what the file then looks like."""

import gzip
import os
import shutil
import stat

import pytest

import traceseek


def test_a_link_and_two_dots_do_not_hide_an_input(ranks, tmp_path):
    (tmp_path / "real" / "deep").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "real" / "deep")
    path = tmp_path / "real" / "in.json"
    shutil.copy(ranks[0], path)
    before = path.read_bytes()
    trace = traceseek.open(f"{tmp_path}/link/../in.json")
    for keywords in ({}, {"force": True}):
        with pytest.raises(traceseek.UsageError, match="will not write"):
            trace.slice(path, **keywords)
    assert path.read_bytes() == before


def test_another_trace_is_replaced_only_by_force_and_a_slice_always(ranks, tmp_path):
    path = tmp_path / "other.json.gz"
    path.write_bytes(before := gzip.compress(b'{"traceEvents":[]}'))
    trace = traceseek.open(ranks[0])
    with pytest.raises(traceseek.UsageError, match=r"it is a trace.*force=True"):
        trace.slice(path)
    assert path.read_bytes() == before
    trace.slice(path, force=True, to="1us")
    trace.slice(path)
    assert traceseek.open(path).count() == trace.count()


def test_a_replaced_file_keeps_its_mode_and_group(ranks, tmp_path):
    path = tmp_path / "out.json"
    path.write_text("old")
    group = 34 if os.geteuid() == 0 else os.getegid()
    os.chown(path, -1, group)
    path.chmod(0o640)
    traceseek.open(ranks[0]).slice(path, to="1us")
    assert (stat.S_IMODE(path.stat().st_mode), path.stat().st_gid) == (0o640, group)

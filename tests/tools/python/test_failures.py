import os
import pickle
import shutil

import pytest
from support import command

import traceseek


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"from": "1s"}, TypeError, "did you mean 'from_'"),
        ({"from_": 1.5}, TypeError, "such as '1.5s'"),
        ({"from_": "15"}, traceseek.UsageError, "from_: .*ms"),
        ({"to": 2**63}, traceseek.UsageError, "must be from"),
        ({"for_": "end-1s"}, traceseek.UsageError, "not a length"),
        ({"from_": 0, "to": 1, "for_": 0}, traceseek.UsageError, "at most two"),
        ({"at": 0, "to": 5}, traceseek.UsageError, "whole window"),
        ({"name": []}, traceseek.UsageError, "empty list"),
        ({"name": "a\0b"}, ValueError, "null"),
        ({"track": 7}, TypeError, "takes text"),
        ({"limit": -1}, traceseek.UsageError, "limit is -1"),
        ({"during": "Frame", "nth": 0}, traceseek.UsageError, "longest"),
        ({"grep": "("}, traceseek.UsageError, r"\("),
        ({"track": "Mian"}, traceseek.NotFoundError, "Main"),
        ({"during": "\x1b[2J"}, traceseek.NotFoundError, r"\\x1b\[2J"),
    ],
    ids=repr,
)
def test_a_bad_question_raises_at_once_with_the_cause(capture, keywords, error, words):
    with pytest.raises(error, match=words):
        traceseek.open(capture).query(**keywords)


def test_a_file_that_is_no_trace(tmp_path):
    with pytest.raises(traceseek.FileError, match=r"absent.*No such file") as caught:
        traceseek.open(tmp_path / "absent")
    assert repr(pickle.loads(pickle.dumps(caught.value))) == repr(caught.value)
    (tmp_path / "notes").write_text("hello")
    with pytest.raises(traceseek.Error, match="notes"):
        traceseek.open(tmp_path / "notes")


def test_options_reach_the_library(capture, tmp_path):
    def inode(**keywords):
        (row,) = traceseek.open(capture, index_dir=tmp_path, **keywords).info()
        assert row["index"].startswith(str(tmp_path))
        return os.stat(row["index"]).st_ino

    assert inode(threads=1, memory="0.5GiB") == inode() != inode(force=True)
    for bad in ({"reader": "none"}, {"opt": {"none": "1"}}, {"memory": "much"}, {"align": "end"}):
        with pytest.raises(traceseek.UsageError):
            traceseek.open(capture, **bad)


def test_damage_is_a_warning_unless_strict(capture, tmp_path):
    cut = shutil.copy(capture, tmp_path)
    os.truncate(cut, os.path.getsize(cut) // 2)
    with pytest.warns(traceseek.TraceWarning, match=r"byte \d+") as caught:
        trace = traceseek.open(cut)
    assert caught[0].filename == __file__
    assert list(trace.query()) == command("query", [cut])
    with pytest.raises(traceseek.Error, match="strict"):
        traceseek.open(cut, strict=True)


@pytest.mark.parametrize("read", [list, traceseek.Result.to_pandas])
def test_a_trace_that_changes_is_not_believed(capture, tmp_path, read):
    copy = shutil.copy(capture, tmp_path)
    result = traceseek.open(copy).query()
    with open(copy, "ab") as file:
        file.write(b"more")
    with pytest.raises(traceseek.Error, match="changed"):
        read(result)


def test_a_slice_spares_inputs_and_appears_whole_or_not_at_all(ranks, tmp_path):
    path = shutil.copy(ranks[0], tmp_path / "in.json")
    (tmp_path / "link.json").symlink_to(path)
    (tmp_path / "folder.json").mkdir()
    trace = traceseek.open(path)
    before = sorted(os.listdir(tmp_path))
    for name in ("in.json", "link.json", "in.json.tseek"):
        with pytest.raises(traceseek.UsageError):
            trace.slice(tmp_path / name)
    for name in ("folder.json", "absent/out.json"):
        with pytest.raises(traceseek.FileError, match="cannot write"):
            trace.slice(tmp_path / name)
    assert sorted(os.listdir(tmp_path)) == before

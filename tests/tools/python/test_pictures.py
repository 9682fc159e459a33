"""The call tree and the pictures are the command's."""

import base64
import json
import subprocess

import pytest

import traceseek

SPANS = [("main", 0, 100), ("draw", 10, 60), ("fill", 20, 30), ("fill", 80, 10), ("tiny", 95, 1)]


@pytest.fixture
def path(tmp_path):
    events = [{"ph": "X", "tid": 1, "name": name, "ts": ts, "dur": dur} for name, ts, dur in SPANS]
    events += [{"ph": "C", "name": "sent", "ts": ts, "args": {"v": ts * ts}} for ts in (0, 50, 90)]
    (tmp_path / "calls.json").write_text(json.dumps(events))
    return tmp_path / "calls.json"


def test_a_call_tree_folds_its_small_branches(path):
    rows = traceseek.open(path).call_tree(min_share=0.05, columns="depth,name,total,folded")
    assert [tuple(row.values()) for row in rows] == [
        (0, None, 100_000, 0),
        (1, "main", 100_000, 1),
        (2, "draw", 60_000, 0),
        (3, "fill", 30_000, 0),
        (2, "fill", 10_000, 0),
    ]


def test_pictures_are_those_of_the_command(path):
    trace = traceseek.open(path)
    for flags, picture in (
        ([], trace.plot()),
        (["--rate", "--to", "95us"], trace.plot(rate=True, to="95us")),
        (["--flame"], trace.flame()),
        (["--bottom-up", "--by", "track"], trace.flame(bottom_up=True, by="track")),
    ):
        printed = subprocess.check_output(["traceseek", "plot", path, "-o", "-", *flags])
        assert picture.svg.encode() == printed
        assert base64.b64encode(printed).decode() in picture._repr_html_()


def test_a_picture_fails_as_a_question_does(path):
    trace = traceseek.open(path)
    with pytest.raises(traceseek.NotFoundError):
        trace.flame(track="none")
    with pytest.raises(traceseek.UsageError):
        trace.call_tree(min_share=0)


def test_what_a_picture_leaves_out_names_keywords_and_no_flags(tmp_path):
    many = tmp_path / "many.json"
    records = [f'{{"ph":"X","name":"f","ts":0,"dur":1,"pid":1,"tid":{tid}}}' for tid in range(50)]
    many.write_text("\n".join(records))
    picture = traceseek.open(many).plot()
    assert picture.notes == (
        "left out 2 tracks; the busiest are shown, and `track` chooses others",
    )
    assert "--track" not in picture.svg
    told = subprocess.run(["traceseek", "plot", many, "-o", "-"], capture_output=True, check=True)
    assert b"and --track chooses others" in told.stderr

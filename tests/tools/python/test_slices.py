"""What a slice withholds, what it remembers of its source, and what Perfetto needs of it."""

import json
import subprocess
import warnings
from decimal import Decimal
from pathlib import Path

import pytest

import traceseek

pytestmark = pytest.mark.filterwarnings("ignore::traceseek.TraceWarning")

TRACES = Path(__file__).parents[2] / "compat" / "traces"
EPOCH_US = 1_712_195_495_406_752


def span(name, ts, dur, pid=1, tid=1, **more):
    return {"ph": "X", "name": name, "ts": ts, "dur": dur, "pid": pid, "tid": tid, **more}


def naming(what, name, **ids):
    return {"ph": "M", "name": f"{what}_name", "args": {"name": name}, **ids}


class Bench:
    """Writes traces and slices in one folder."""

    def __init__(self, folder):
        self.folder = folder
        self.notes = ()

    def write(self, records, name="trace.json", **members):
        text = records
        if not isinstance(records, str):
            text = json.dumps({"traceEvents": records, **members})
        (self.folder / name).write_text(text)
        return self.folder / name

    def open(self, paths, **options):
        return traceseek.open(paths, index_dir=self.folder / "indexes", **options)

    def cut(self, paths, output="slice.json", **keywords):
        self.path = self.folder / output
        self.notes = self.open(paths).slice(self.path, **keywords)
        self.text = self.path.read_text()
        return json.loads(self.text, parse_float=Decimal)

    def rows(self, path, *columns, **keywords):
        found = self.open(path).query(**keywords)
        return [tuple(row.get(column) for column in columns) for row in found]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def private_trace(bench):
    return bench.write(
        [
            naming("process", "wanted", pid=1, tid=0),
            naming("thread", "wanted thread", pid=1, tid=1),
            naming("thread", "SECRET thread", pid=1, tid=2),
            naming("process", "SECRET process", pid=2),
            span("a", 0, 5, sf=2),
            span("b", 0, 5, tid=2, sf=3),
            span("b", 0, 5, pid=2),
            {"ph": "O", "ts": 1, "pid": 2, "id": 1, "args": {"snapshot": "SECRET screen"}},
        ],
        unit="ms",
        distributedInfo={"rank": 3},
        deviceProperties=[{"id": 0}],
        viztracer_metadata={"version": "1"},
        file_info={"a.py": "SECRET source"},
        systemTraceEvents="# SECRET line\n",
        samples=[{"ts": 1, "name": "SECRET sample", "sf": 3}],
        stackFrames={
            "1": {"name": "main"},
            "2": {"name": "f", "parent": 1},
            "3": {"name": "SECRET"},
        },
    )


@pytest.mark.parametrize("keywords", [{"track": "1/1"}, {"name": "a"}, {"exclude": "b|SECRET"}])
def test_a_filtered_slice_holds_only_its_own_metadata(bench, keywords):
    found = bench.cut(private_trace(bench), **keywords)
    assert "SECRET" not in bench.text
    assert bench.text.count("wanted") == 2
    assert found["stackFrames"] == {"1": {"name": "main"}, "2": {"name": "f", "parent": 1}}
    assert {"unit", "distributedInfo", "deviceProperties", "viztracer_metadata"} <= found.keys()
    withheld = "file_info, systemTraceEvents, unused stackFrames and 3 metadata records"
    assert withheld in bench.notes[-1]


@pytest.mark.parametrize("keywords", [{}, {"track": "1/1", "keep_metadata": True}])
def test_without_a_filter_or_when_asked_all_metadata_comes_along(bench, keywords):
    bench.cut(private_trace(bench), **keywords)
    assert bench.text.replace("SECRET sample", "").count("SECRET") == 6
    assert ("SECRET sample" in bench.text) == (not keywords)  # it is an event, and no metadata
    assert not bench.notes


def test_a_broken_frame_or_a_circle_of_parents_loses_no_other_frame(bench):
    frames = '"stackFrames":{"0":,"1":{"parent":2},"2":{"parent":1},"3":{}}'
    path = bench.write(f'{{{frames},"traceEvents":[{{"ph":"i","ts":1,"stack":["1","f"]}}]}}')
    assert list(bench.cut(path, kind="instant")["stackFrames"]) == ["1", "2"]


def test_a_thread_keeps_a_label_that_it_had_from_another(bench):
    trace = bench.write([naming("thread", "worker", pid=7), span("a", 0, 1, tid=7)])
    other = bench.write([span("b", 0, 1)], "other.json")
    for paths in (trace, [trace, other]):
        bench.cut(paths, name="a")
        assert bench.rows(bench.path, "track_name") == [("worker",)]


def test_damage_survives_a_slice_of_a_slice(bench):
    damaged = bench.write('[{"ph":"i","ts":1},{"ph":"i","ts":2,"na')
    whole = bench.write([span("a", 0, 1)], "whole.json")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        damage = bench.cut([whole, damaged], "first.json")["traceseek"]["damage"]
        bench.cut(bench.path, "second.json", kind="span")
        bench.open(bench.path)
    assert [(each["code"], each["count"]) for each in damage] == [("damaged", 1)]
    assert "second.json" in str(caught[-1].message)
    assert "trace.json: byte 19: " in str(caught[-1].message)
    assert str(bench.folder) not in bench.text
    with pytest.raises(traceseek.Error, match="damaged"):
        bench.open(bench.path, strict=True)


def test_unfinished_spans_stay_so_through_two_slices(bench):
    path = bench.write(
        [
            {"ph": "B", "name": "open", "ts": 1},
            {"ph": "b", "name": "async", "ts": 2, "id": 1},
            {"ph": "S", "name": "older", "ts": 3, "id": 2},
            span("whole", 4, 5),
        ]
    )
    expected = bench.rows(path, "name", "dur", "unfinished")
    assert [bool(row[2]) for row in expected] == [True, True, True, False]
    for name in ("first.json", "second.json"):
        found = bench.cut(path, name)
        path = bench.path
        assert bench.rows(path, "name", "dur", "unfinished") == expected
        assert "damage" not in found["traceseek"]
        assert bench.text.count("unfinished") == 3


def times(found):
    return [record["ts"] for record in found["traceEvents"] if "ts" in record]


def test_a_negative_start_is_shifted_and_read_back(bench):
    flow = {"pid": 1, "tid": 1, "id": 1, "bp": "e"}
    records = [span("a", -9, 20), {"ph": "s", "ts": -8, **flow}, {"ph": "f", "ts": 2, **flow}]
    path = bench.write([*records, span("b", 20, 1)], baseTimeNanoseconds=10**18)
    for name in ("first.json", "second.json"):
        found = bench.cut(path, name)
        path = bench.path
        assert times(found) == [0, 1, 11, 29]
        assert found["traceseek"] == {"shift": -9000, "origin": 10**18}
        assert found["baseTimeNanoseconds"] == 10**18 - 9000
        assert bench.rows(path, "start", absolute=True) == [(-9000,), (20000,)]
        assert next(iter(bench.open(path).info()))["origin"] == 10**18
    assert times(bench.cut(path, keep_clock=True)) == [-9, -8, 2, 20]
    assert times(bench.cut(path, grep="b")) == [20]


def test_late_times_are_shifted_only_if_the_trace_has_fractions(bench):
    record = '{{"ph":"X","name":"{}","ts":{},"dur":1}}'.format
    whole = bench.write(record("a", EPOCH_US), "whole.json")
    mixed = bench.write(record("a", EPOCH_US + 2) + record("b", f"{EPOCH_US + 3}.797"))
    assert times(bench.cut(whole)) == [EPOCH_US]
    assert times(bench.cut(mixed, grep="a")) == [0]
    assert times(bench.cut([mixed, whole])) == [2, Decimal("3.797"), 0]
    assert bench.rows(bench.path, "start", absolute=True) == [
        (EPOCH_US * 1000 + ns,) for ns in (0, 2000, 3797)
    ]


def test_the_shift_covers_earlier_values_other_records_and_members(bench):
    path = bench.write(
        [
            {"ph": "C", "name": "m", "ts": -5, "args": {"v": 1}},
            {"ph": "c", "ts": -7},
            {"ph": "M", "name": "version", "ts": -100},
            span("a", 10, 1),
        ],
        systemTraceEvents="# 1.0: x\n w-7 [000] 2.000000: mark: 3.0: y\n",
        samples=[{"ts": 1}],
    )
    assert times(bench.cut(path, from_="@9us")) == [0, 15]
    found = bench.cut(path)
    assert times(found) == [2, 0, 17, 8]
    assert "samples" not in found
    assert '"# 1.0: x\\n w-7 [000] 2.000007000: mark: 3.0: y\\n"' in bench.text


def test_a_slice_with_sorted_keys_keeps_its_clock(bench):
    bench.cut(bench.write([span("a", -9, 20)], baseTimeNanoseconds=10**6))
    path = bench.write(json.dumps(json.loads(bench.text), sort_keys=True), "sorted.json")
    (info,) = bench.open(path).info()
    assert (info["origin"], info["start"], info["warnings"]) == (10**6, -9000, [])


def test_records_that_are_no_events_come_with_their_window(bench):
    others = [{"ph": phase, "ts": 10 * i, "pid": 1, "tid": 1} for i, phase in enumerate("NODvc")]
    path = bench.write([span("a", 0, 30), *others])
    for keywords, phases in (({}, "XNODvc"), ({"from_": "10us", "to": "30us"}, "XOD")):
        found = bench.cut(path, **keywords)
        assert "".join(record["ph"] for record in found["traceEvents"]) == phases


def test_system_trace_events_keep_the_only_escape_that_perfetto_splits_lines_at(bench):
    bench.cut(bench.write([span("a", 0, 1)], systemTraceEvents="# tracer: nop\n#\n"))
    assert r'"systemTraceEvents":"# tracer: nop\n#\n"' in bench.text


def test_tid_0_moves_only_from_beside_the_main_thread(bench):
    path = bench.write([span(f"on {tid}", 0, 1, pid=8, tid=tid) for tid in (0, 1, 8)])
    bench.cut(path)
    assert bench.rows(bench.path, "track", "track_name", name="on 0") == [("8/2", "0")]
    bench.cut(path, exclude="8")
    assert bench.rows(bench.path, "track", name="on 0") == [("8/0",)]


def test_several_traces_keep_their_links_and_frames_apart(bench):
    def rank(number):
        link = {"args": {"correlation": 5}}
        records = [
            span("launch", 10 * number, 1, cat="cuda_runtime", sf=1, **link),
            {"ph": "s", "ts": 10 * number, "pid": 1, "tid": 1, "id": 5},
            span(f"kernel {number}", 50, 1, tid=7, cat="kernel", **link),
            {"ph": "f", "ts": 50, "pid": 1, "tid": 7, "id": 5, "bp": "e"},
        ]
        return bench.write(records, f"{number}.json", stackFrames={"1": {"name": f"f{number}"}})

    found = bench.cut([rank(0), rank(1)])
    assert bench.rows(bench.path, "name", at="10us", follow=True, cat="kernel") == [("kernel 1",)]
    records = [record for record in found["traceEvents"] if record["ph"] != "M"]
    assert [each.get("id") or each["args"]["correlation"] for each in records] == [1] * 4 + [2] * 4
    frames = [found["stackFrames"][each["sf"]]["name"] for each in records if "sf" in each]
    assert frames == ["f0", "f1"]


def check_perfetto_rules(text):
    records = json.loads(text, parse_float=Decimal)["traceEvents"]
    timed = [record for record in records if "ts" in record]
    assert timed
    for record in timed:
        assert record["ts"] >= 0
        assert isinstance(record["ts"], int) or record["ts"] + record.get("dur", 0) <= 2**42
        assert record.get("dur", 0) >= 0
    assert all(isinstance(record.get("args", {}), dict) for record in records)
    threads = {(each.get("pid"), each.get("tid")) for each in timed if each["ph"] in "XBEi"}
    assert not any(pid and tid == 0 and (pid, pid) in threads for pid, tid in threads)
    assert text.startswith('{"traceseek":{')


@pytest.mark.parametrize("keywords", [{}, {"absolute": True}, {"from_": "end-1ms"}])
def test_slices_of_every_format_follow_perfettos_rules(bench, keywords):
    generated = bench.folder / "run"
    subprocess.run(["traceseek-generate", "hpctoolkit", generated, "--events", "2k"], check=True)
    awkward = bench.write(
        [span("a", -1.5, 9, tid=0, args=[1]), span("b", 0, 9, args=None), span("c", 1, -1)]
    )
    samples = ["counters.stats", "game.prof", "gfc.dat", "job.json.gz", "phone.dat", "ranks"]
    traces = [awkward, generated, *(TRACES / name for name in samples)]
    for path in traces:
        bench.cut(path, **keywords)
        check_perfetto_rules(bench.text)
    bench.open(traces, align="start").slice(bench.path)
    check_perfetto_rules(bench.path.read_text())

"""traceseek.dask gives what the command gives. test_cluster.py does so on real workers."""

import os
import shutil

import dask
import pytest
from support import command, generate, rows_of, without_nulls, write_rank

import traceseek
import traceseek.dask

ORIGIN = 17 * 10**17
FILTERS = [
    {},
    {"from_": "2500us", "to": "end-1500us"},
    {"for_": "1700us"},
    {"to": "1700us"},
    {"to": "end-1ms", "for_": "2ms"},
    {"from_": "end-1ms", "to": "1ms"},
    {"from_": f"@{ORIGIN + 4_000_000}", "for_": "1ms"},
    {"from_": "@4000000", "for_": "1ms"},
    {"at": "4ms"},
    {"during": "step", "nth": "longest"},
    {"during": "only3", "nth": -1},
    {"track": ["t* of 1", "main"]},
    {"track": "1/99", "under": "step"},
    {"name": "only2"},
    {"track": ["t* of 3", "t* of 2"], "process": "1", "during": "only2"},
    {"during": "step", "on": "t* of 1"},
]


@pytest.fixture(autouse=True)
def in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def check_query(paths, **keywords):
    expected = command("query", paths, **keywords)
    if "limit" not in keywords and len(paths) > 1:
        expected.sort(key=lambda row: paths.index(row["trace"]))
    lazy = traceseek.dask.query(paths, **keywords)
    frame = lazy.compute()
    assert rows_of(frame) == expected
    assert [str(each) for each in lazy.dtypes] == [str(each) for each in frame.dtypes]


def check(verb, paths, **keywords):
    frame = getattr(traceseek.dask, verb)(paths, **keywords)
    assert rows_of(frame) == without_nulls(command(verb, paths, **keywords))
    return frame


def check_top(paths, **keywords):
    check("top", paths, **keywords)


@pytest.mark.parametrize("filters", FILTERS, ids=str)
@pytest.mark.parametrize("align", ["clock", "start"])
def test_filters_mean_the_same(ranks, align, filters):
    check_query(ranks, align=align, **filters)
    check_top(ranks, align=align, by="name,track", limit=0, **filters)


@pytest.mark.parametrize(
    "keywords",
    [
        {"absolute": True, "args": True},
        {"absolute": True, "align": "start", "limit": 50},
        {"sort": "dur", "limit": 50, "absolute": True},
        {"name": "only3", "limit": 5},
    ],
    ids=str,
)
def test_clocks_limits_and_orders(ranks, keywords):
    check_query(ranks, **keywords)
    check_query(ranks[:1], **keywords)


@pytest.mark.parametrize(
    ("verb", "keywords"),
    [
        ("top", {"by": "cat,caller", "sort": "total", "limit": 6}),
        ("top", {"by": "arg:n,trace", "sort": "max"}),
        ("top", {"by": "stack", "frames": 1}),
        ("top", {"by": "process", "percentiles": "50,99"}),
        ("top", {"across": "trace", "rename": "^only.*=>only"}),
        ("top", {"each": "only3", "name_from": "n", "limit": 0}),
        ("top", {"every": "2ms", "columns": "name,share"}),
        ("busy", {}),
        ("busy", {"by": "track", "every": "2ms", "arg": "n=1"}),
        ("histogram", {}),
        ("histogram", {"bucket": "20us", "during": "step", "nth": "longest"}),
    ],
    ids=str,
)
def test_sums_over_all_traces_are_the_commands(ranks, monkeypatch, verb, keywords):
    monkeypatch.chdir(os.path.dirname(ranks[0]))
    paths = [os.path.basename(ranks[0]), ranks[1], "./" + os.path.basename(ranks[2])]
    assert len(check(verb, paths, **keywords))


def test_a_folder_stands_for_its_traces(ranks, monkeypatch):
    monkeypatch.chdir(os.path.dirname(os.path.dirname(ranks[0])))
    folder = os.path.basename(os.path.dirname(ranks[0])) + "/"
    check_top([folder], by="trace")
    events = traceseek.dask.query(folder, columns="trace,start,id,parent,name")
    assert events.npartitions == 3
    assert rows_of(events.compute().sort_values("start", kind="stable")) == without_nulls(
        command("query", [folder], columns="trace,start,id,parent,name")
    )
    indexed = [row["trace"] for row in traceseek.dask.index(folder)]
    assert indexed == [row["trace"] for row in command("info", [folder])]


def test_each_path_has_its_first_use_files_built_by_its_own_task(tmp_path, monkeypatch):
    paths = [generate("kineto", tmp_path / f"{n}.json", "--events", "200") for n in range(2)]
    monkeypatch.setattr("traceseek._cluster.answer", lambda *_: (os.listdir(tmp_path), []))
    there_before_the_answer = traceseek.dask.top(paths, follow=True, for_="1ms", arg="stream")
    for ending in ("-links", "-arg"):
        assert sum(ending in name for name in there_before_the_answer) == len(paths)


def test_many_traces_relative_paths_and_an_empty_trace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paths = [os.path.basename(write_rank(tmp_path / f"{n}.json", n)) for n in range(18)]
    (tmp_path / "empty.json").write_text('{"traceEvents":[]}')
    paths[5:5] = ["empty.json", paths[0]]
    check_top(paths, by="track,name", for_="1s")
    assert "do not meet" in traceseek.dask.top(paths, for_="1s").attrs["notes"][0]
    check_top(paths, by="track,name", index_dir="indexes", align="start")
    check_top(paths, by="trace", sort="max", align="start", limit=0)
    check_query(paths, limit=30, align="start")


def test_a_readers_relative_path_starts_from_the_callers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(os.path.join(os.path.dirname(__file__), "../../fixtures/perf"))
    keywords = {"opt": {"symfs": "symfs"}, "index_dir": tmp_path, "under": "^main$"}
    lazy = traceseek.dask.query("dwarf.data.gz", **keywords)
    monkeypatch.chdir(tmp_path)
    assert len(lazy.compute()) > 0


def test_samples_and_percentiles(samples):
    check_top(samples, sort="total", align="start")
    check_top(samples, by="trace,name", percentiles="50,99", sort="total", align="start")
    check_top(samples[:1], percentiles=90, sort="total")


def test_sums_past_64_bits_stay_exact(tmp_path):
    paths = [tmp_path / f"{number}.json" for number in range(5)]
    for path in paths:
        path.write_text('[{"ph":"X","pid":1,"tid":1,"name":"a","ts":0,"dur":4e15}]')
    assert traceseek.dask.top(paths)["total"].tolist() == [2 * 10**19]


def test_what_makes_no_sense_or_matches_nowhere_is_refused(ranks):
    for ask, keywords, error in [
        (traceseek.dask.top, {"trace": "rank1.json"}, traceseek.UsageError),
        (traceseek.dask.top, {"sort": "name"}, traceseek.UsageError),
        (traceseek.dask.query, {"sort": "dur"}, traceseek.UsageError),
        (traceseek.dask.query, {"from_": "2ms", "to": "1ms"}, traceseek.UsageError),
        (traceseek.dask.query, {"track": ["main", "none"]}, traceseek.NotFoundError),
        (traceseek.dask.top, {"during": "step", "nth": 1000}, traceseek.NotFoundError),
        (traceseek.dask.index, {"name": "step"}, TypeError),
    ]:
        with pytest.raises(error):
            ask(ranks, **keywords)


def test_a_trace_replaced_before_compute_is_noticed(ranks, tmp_path):
    path = shutil.copy(ranks[0], tmp_path)
    lazy = traceseek.dask.query([path, ranks[1]])
    shutil.copy(ranks[2], path)
    with pytest.raises(traceseek.Error, match="changed"):
        lazy.compute()


def test_index_gives_info(ranks):
    assert traceseek.dask.index(ranks) == command("info", ranks)


@pytest.mark.parametrize("by", ["name", "trace,name"])
def test_top_says_how_many_rows_were_left_out(tmp_path, by):
    paths = [write_rank(tmp_path / f"{rank}.json", rank) for rank in range(2)]
    whole = traceseek.dask.top(paths, by=by, limit=0)
    notes = traceseek.dask.top(paths, by=by, limit=1).attrs["notes"]
    (note,) = set(notes) - set(whole.attrs["notes"])
    assert f"{len(whole) - 1} more rows were left out, of {len(whole)}" in note

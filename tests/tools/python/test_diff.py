"""diff, against sums of top that are worked out here."""

import json
import math
import random

import pytest

import traceseek

FILTERS = [{}, {"exclude": "[ab]"}, {"rename": "[cx]=>f"}]


def write_frames(path, rng, frames=30):
    """Frames with children, and a second thread whose spans cross the frames' edges."""
    events, start, names = [], 0, rng.sample("abcdefgh", 6)
    for _ in range(frames):
        dur = rng.choice([20, 20, 30, 50, 90])
        events.append({"name": "Frame", "tid": 1, "ts": start, "dur": dur})
        for offset in range(0, dur - 9, 10):
            name = rng.choice(names)
            events.append({"name": name, "tid": 1, "ts": start + offset, "dur": rng.randint(1, 9)})
        events.append({"name": rng.choice("axy"), "tid": 2, "ts": start + dur - 5, "dur": 15})
        start += dur + rng.randint(0, 3)
    path.write_text(json.dumps([{"ph": "X", "pid": 1} | event for event in events]))
    return traceseek.open(path)


def key_of(row, by):
    return tuple(row[by]) if by == "stack" else row[by]


def expected_rows(sides, by, figure):
    """Each side is a list of answers of top."""
    sums = {}
    for side, answers in enumerate(sides):
        for row in (row for answer in answers for row in answer):
            both = sums.setdefault(key_of(row, by), [[0, 0], [0, 0]])
            both[side][0] += row[figure]
            both[side][1] += row["count"]
    rows = {}
    for key, both in sums.items():
        counts = [both[side][1] / len(sides[side]) for side in (0, 1)]
        means = counts if figure == "count" else [both[i][0] // len(sides[i]) for i in (0, 1)]
        ratio = means[1] / means[0] if means[0] else None
        rows[key] = pytest.approx([*means, means[1] - means[0], ratio, *counts], rel=1e-12)
    return rows


def check(result, sides, by, figure):
    rows = list(result)
    columns = ("before", "after", "change", "ratio", "count_before", "count_after")
    got = {key_of(row, by): [row[column] for column in columns] for row in rows}
    assert got == expected_rows(sides, by, figure)
    order = [(-abs(row["change"]), key_of(row, by)) for row in rows]
    assert order == sorted(order)


@pytest.mark.parametrize("seed", range(30))
def test_every_form_is_the_difference_of_tops(tmp_path, seed):
    rng = random.Random(seed)
    old, new = (write_frames(tmp_path / name, rng) for name in ("old.json", "new.json"))
    by = rng.choice(["name", "track", "stack"])
    figure = rng.choice(["self", "total", "sum", "count", "max", "p50"])
    asked = {"by": by, "sort": figure, "limit": 0} | rng.choice(FILTERS)

    sides = [old.top(**asked)], [new.top(**asked)]
    check(new.diff(baseline=old, **asked), sides, by, figure)

    first = {"to": rng.randrange(1, 600_000)}
    second = {"from_": rng.randrange(600_000)}
    sides = [new.top(**asked, **first)], [new.top(**asked, **second)]
    check(new.diff(against=first, **asked, **second), sides, by, figure)

    percent = rng.choice([0, 5, 10, 33, 90])
    frames = list(new.query(name="Frame", sort="dur"))
    tops = [new.top(**asked, from_=frame["start"], for_=frame["dur"]) for frame in frames]
    slow = max(math.ceil(len(frames) * percent / 100), 1)
    result = new.diff(each="^Frame$", slowest=f"{percent}%", **asked)
    check(result, (tops[slow:], tops[:slow]), by, figure)


@pytest.mark.parametrize("seed", range(10))
def test_regressions_are_counted_beyond_the_limit(tmp_path, seed):
    rng = random.Random(seed)
    old, new = (write_frames(tmp_path / name, rng) for name in ("old.json", "new.json"))
    rows = list(new.diff(baseline=old, limit=0))
    percent, least = rng.choice([0, 10, 50]), rng.choice([None, 0, 30_000])
    floor = sum(row["before"] for row in rows) / 100 if least is None else least
    grown = [
        row["change"] * 100 > row["before"] * percent and row["change"] >= floor for row in rows
    ]
    gate = {"baseline": old, "fail_above": f"{percent}%", "min_change": least}
    assert new.diff(**gate, limit=1).regressions == sum(grown)
    assert [row["regressed"] for row in new.diff(**gate, limit=0)] == grown
    assert new.diff(baseline=old).regressions is None


def test_a_diff_outlasts_both_of_its_traces(tmp_path):
    rng = random.Random(1)
    with (
        write_frames(tmp_path / "a.json", rng) as old,
        write_frames(tmp_path / "b.json", rng) as new,
    ):
        result = new.diff(baseline=old, by="track")
        with pytest.raises(TypeError, match="baseline takes"):
            new.diff(baseline="a.json")
        with pytest.raises(traceseek.UsageError, match="exactly one of"):
            new.diff()
    assert sorted(result.to_pandas()["track"]) == ["1/1", "1/2"]

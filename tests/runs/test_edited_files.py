"""Whatever is done to a result file between runs, no row is lost and no two runs are mixed."""

import json
import tempfile
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexcli
from tests.runs.toy import LaterToy, sweep

GRID = {"rate": "1e-4:3:3", "size": [2, 3], "runs": 2}
details = st.sampled_from([{}, {"lexicon": True}, {"trace": True}])


@contextmanager
def stored(**keywords):
    """A finished file, its header and its rows."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "runs.csv")
        sweep(path, **GRID | keywords)
        header, *lines = path.read_text().splitlines(keepends=True)
        yield path, header, lines


def set_aside(path):
    aside = Path(f"{path}.set-aside")
    return aside.read_text().splitlines(keepends=True)[1:] if aside.exists() else []


@given(details, st.randoms(), st.floats(0, 1))
def test_any_rows_in_any_order_end_as_the_unbroken_file(detail, random, share):
    with stored(**detail) as (path, header, lines):
        path.write_text(header + "".join(random.sample(lines, round(share * len(lines)))))
        assert sweep(path, **GRID, **detail) == sweep(None, **GRID, **detail)
        assert path.read_text() == header + "".join(lines)
        assert set_aside(path) == []


@given(details, st.randoms(), st.lists(st.integers(0, 8), max_size=4))
def test_no_row_is_lost_to_edits_stops_and_other_sweeps(detail, random, stops):
    with stored(**detail) as (path, header, lines):
        edited = random.choices(lines, k=len(lines))  # Some are left out, and some repeated.
        path.write_text(header + "".join(edited))
        for batches in stops:

            def stop(rows, left=iter(range(batches))):  # noqa: B008
                if next(left, None) is None:
                    raise KeyboardInterrupt

            other = GRID | {"size": random.choice(["2", "3,4"]), "runs": random.choice([1, 3])}
            with suppress(KeyboardInterrupt):
                sweep(path, **other, **detail, watch=stop)
        assert sweep(path, **GRID, **detail) == sweep(None, **GRID, **detail)
        kept = path.read_text().splitlines(keepends=True)[1:]
        assert kept[: len(lines)] == lines
        assert len(set(kept)) == len(kept)
        assert Counter(edited) <= Counter(kept + set_aside(path))


@given(details, st.randoms(), st.booleans(), st.sampled_from(["\n", "\r\n"]), st.integers(0, 3))
def test_a_file_that_pandas_sorted_and_added_to_carries_on(detail, random, index, ending, dropped):
    with stored(**detail) as (path, _, _):
        frame = pd.read_csv(path).sort_values("entropy").iloc[dropped:]
        frame["note"] = [f"mine, {number}" for number in frame.index]
        frame = frame[random.sample(list(frame.columns), len(frame.columns))]
        frame.to_csv(path, index=index, lineterminator=ending, encoding="utf-8-sig")
        larger = GRID | {"runs": 3}
        rows = pd.DataFrame(sweep(path, **larger, **detail))
        pd.testing.assert_frame_equal(rows, pd.DataFrame(sweep(None, **larger, **detail)))
        after = pd.read_csv(path)
        assert len(after) == len(rows)
        assert sorted(after["note"].dropna()) == sorted(frame["note"])
        assert set_aside(path) == []


@pytest.mark.parametrize("detail", ["lexicon", "trace"])
def test_a_sorted_file_needs_no_run_and_a_short_one_only_its_own(tmp_path, made, detail):
    path, grid = tmp_path / "runs.csv", {"beta": "1,5", "size": 4, "iterations": 6, detail: True}
    rows = lexcli.sweep(**grid, output=path)
    header, *lines = path.read_text().splitlines(keepends=True)
    made.clear()
    path.write_text(header + "".join(reversed(lines)))
    assert lexcli.sweep(**grid, output=path) == rows
    assert made == []
    path.write_text(header + "".join(lines[:1] + lines[2:]))
    assert lexcli.sweep(**grid, output=path) == rows
    assert made == [rows[0]["seed"]]


def test_rows_unlike_their_run_are_set_aside_and_never_mixed_with_it(caplog):
    with stored(trace=True) as (path, header, lines):
        other_machine = lines[0].replace(",0,0.", ",0,1.")
        assert other_machine != lines[0]
        path.write_text(header + other_machine + "".join(lines[2:]))
        sweep(path, **GRID, trace=True)
        assert path.read_text() == header + "".join(lines)
        assert set_aside(path) == [other_machine]
        assert "runs.csv.set-aside" in caplog.text


@given(details)
def test_a_later_release_adds_settings_and_measures_to_an_old_file(detail):
    with stored(**detail) as (path, _, lines):
        before, old = path.read_bytes(), sweep(None, **GRID, **detail)
        opened = sweep(path, LaterToy, **GRID, **detail)
        assert list(opened) == [row | {"width": 32, "accuracy": None} for row in old]
        assert path.read_bytes() == before

        grown = sweep(path, LaterToy, **GRID, **detail, width="32,64")
        fresh = sweep(None, LaterToy, **GRID, **detail, width="32,64")
        assert [row for row in grown if row["width"] == 32] == list(opened)
        assert [r for r in grown if r["width"] == 64] == [r for r in fresh if r["width"] == 64]
        assert len(pd.read_csv(path)) == 2 * len(lines)


@pytest.mark.parametrize(
    ("first", "second"), [({}, {"trace": True}), ({"trace": True}, {}), ({"lexicon": True}, {})]
)
def test_runs_of_another_detail_are_refused(first, second):
    with stored(**first) as (path, header, lines):
        with pytest.raises(lexcli.InputError, match="does not hold this experiment"):
            sweep(path, **GRID, **second)
        assert path.read_text() == header + "".join(lines)


def test_a_spreadsheets_rounded_seeds_and_a_lost_column_are_named():
    with stored() as (path, header, lines):
        seed = lines[0].split(",")[3]
        path.write_text(header + lines[0].replace(seed, f"{int(seed):.5E}"))
        with pytest.raises(lexcli.InputError, match="line 2: a spreadsheet has rounded the seed"):
            sweep(path, **GRID)
        pd.read_csv(path).drop(columns="size").to_csv(path, index=False)
        with pytest.raises(lexcli.InputError, match="one column size"):
            sweep(path, **GRID)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("rate"), inner),
)


@given(st.data(), json_values)
def test_a_damaged_record_gives_a_message_and_loses_no_row(data, value):
    with stored() as (path, _, lines):
        record = json.loads(Path(f"{path}.meta.json").read_text())
        damaged = json.dumps(record | {data.draw(st.sampled_from(sorted(record))): value})
        damaged = data.draw(st.sampled_from([damaged, damaged[:40], json.dumps(value)]))
        Path(f"{path}.meta.json").write_text(damaged)
        with suppress(lexcli.InputError):
            sweep(path, **GRID, seed=None)
        assert set(lines) <= set(path.read_text().splitlines(keepends=True))


def test_an_edited_defining_file_is_another_experiment(tmp_path):
    path, rules = tmp_path / "runs.csv", tmp_path / "rules.txt"
    rules.write_text("one")
    first = sweep(path, rules=rules, runs=2, save=tmp_path / "agents")
    rules.write_text("two")
    with pytest.raises(lexcli.InputError, match=r"rules\.txt has changed"):
        sweep(path, rules=rules, runs=3)
    second = sweep(path, rules=rules, runs=2, save=tmp_path / "agents", overwrite=True)
    assert second[0]["entropy"] != first[0]["entropy"]
    assert len(list((tmp_path / "agents").iterdir())) == 4


def test_an_edit_in_mid_sweep_stops_it_before_the_games_mix(tmp_path):
    path, rules = tmp_path / "runs.csv", tmp_path / "rules.txt"
    rules.write_text("one")
    with pytest.raises(lexcli.InputError, match="changed while the sweep ran"):
        sweep(path, rules=rules, runs=40, watch=lambda rows: rules.write_text("two"))
    rules.write_text("one")
    assert sweep(path, rules=rules, runs=40) == sweep(None, rules=rules, runs=40)


def test_stored_runs_write_their_files_wherever_these_are_missing(tmp_path, made):
    path, grid = tmp_path / "runs.csv", {"rate": "0.1,0.2,2"}
    sweep(path, **grid)
    for folder in (tmp_path / "a", tmp_path / "b"):
        made.clear()
        rows = sweep(path, **grid, save=folder)
        assert sorted(map(str, folder.iterdir())) == sorted(rows.columns["agents_file"][:2])
        assert made == rows.columns["seed"][:2]  # The third diverged, and has no file.
    Path(rows[1]["agents_file"]).unlink()
    made.clear()
    assert sweep(path, **grid, save=folder) == rows
    assert made == [rows[1]["seed"]]
    assert Path(rows[1]["agents_file"]).exists()
    assert len(sweep(path, **grid, runs=2)) == len(pd.read_csv(path)) == 6


def test_a_clash_with_a_runs_file_is_found_before_it_is_made(tmp_path, made):
    path, precious = tmp_path / "runs.csv", tmp_path / "precious.txt"
    precious.write_text("mine")
    sweep(path, save=tmp_path / "first.txt")
    sweep(path, save=tmp_path / "first.txt")
    with pytest.raises(lexcli.InputError, match=r"precious\.txt exists"):
        sweep(path, save=precious)
    with pytest.raises(lexcli.InputError, match="is an input"):
        sweep(None, rules=precious, save=precious, overwrite=True)
    assert len(made) == 1
    assert precious.read_text() == "mine"

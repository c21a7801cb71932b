import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexcli
from lexcli.core.errors import SettingError
from lexcli.core.settings import parameters
from lexcli.models.filex.settings import FilexSettings
from lexcli.runs.grids import parse_values

ALPHA, BETA, _, ITERATIONS = parameters(FilexSettings).values()
QUICK = {"iterations": 5}


def test_exact_integers_are_not_floored_down():
    assert parse_values(BETA, "8:256:6") == [8, 16, 32, 64, 128, 256]
    assert parse_values(BETA, "1:1e9:10") == [10**n for n in range(10)]
    assert parse_values(ALPHA, "1e-3:1:4") == [0.001, 0.01, 0.1, 1]


def test_lists_and_sweeps_mix_and_repeats_stay():
    assert parse_values(ITERATIONS, "0, 1:2:3 ,1e3") == [0, 1, 1, 2, 1000]
    assert parse_values(BETA, np.array([2.0, 3.0])) == [2, 3]


@given(st.integers(1, 10**6), st.integers(1, 10**6), st.integers(2, 40))
def test_a_whole_sweep_is_the_floor_of_the_real_one(low, high, points):
    values = parse_values(BETA, f"{low}:{high}:{points}")
    assert len(values) == points
    for place, value in enumerate(values):  # In whole numbers, so that nothing is rounded.
        power = low ** (points - 1 - place) * high**place
        assert value ** (points - 1) <= power < (value + 1) ** (points - 1)


@given(st.floats(1e-12, 1e12), st.floats(1e-12, 1e12), st.integers(2, 50))
def test_a_real_sweep_is_geometric_and_keeps_its_ends(low, high, points):
    values = parse_values(ALPHA, f"{low!r}:{high!r}:{points}")
    assert (values[0], values[-1]) == (low, high)
    np.testing.assert_allclose(values, np.geomspace(low, high, points), rtol=1e-11)


@given(st.text("0123456789:,.e- nai", max_size=9))
def test_any_text_gives_valid_values_or_names_the_setting(text):
    try:
        values = parse_values(BETA, text)
    except SettingError as error:
        assert error.name == "beta"
    else:
        assert all(type(value) is int and 1 <= value <= 10**9 for value in values)


def test_a_grid_is_in_order_with_repeats_innermost():
    rows = lexcli.sweep(alpha="1,2", beta=[3, 4], runs=2, **QUICK)
    expected = [(alpha, beta) for alpha in (1, 2) for beta in (3, 4) for _ in range(2)]
    assert [(row["alpha"], row["beta"]) for row in rows] == expected


def test_each_row_is_given_again_by_its_own_seed():
    for row in lexcli.sweep(beta="1:300:6", alpha="0.1,1", runs=2, seed=3):
        settings = {name: value for name, value in row.items() if name != "entropy"}
        assert lexcli.filex(**settings).entropy == row["entropy"]
        assert list(lexcli.sweep(**settings)) == [row]


def test_jobs_do_not_change_the_rows():
    one, many = (lexcli.sweep(beta="1:1000:150", seed=1, jobs=jobs) for jobs in (1, 5))
    assert one == many


def seeds(**sweep):
    return lexcli.sweep(**QUICK, **sweep).columns["seed"]


@given(st.lists(st.integers(1, 4), min_size=2, max_size=5), st.integers(1, 3), st.integers(0, 2))
def test_a_sweep_can_grow_without_moving_a_seed(betas, runs, more):
    before = seeds(beta=betas, size="3,3", runs=runs, seed=7)
    after = seeds(beta=[2, *reversed(betas), 9], size="3,5,3,3", runs=runs + more, seed=7)
    assert len(set(after)) == len(after)
    assert set(before) < set(after)


def test_neighbouring_seeds_share_no_runs_and_fresh_ones_differ():
    first, second = (seeds(beta="1,2", runs=500, seed=seed) for seed in (1, 2))
    assert not set(first) & set(second)
    assert max(first) < 10**15
    assert seeds() != seeds()


def test_the_size_preset_ties_alpha_to_size_until_alpha_is_given():
    tied = lexcli.sweep(preset="size", size="8,100")
    assert tied.columns["alpha"] == [0.04, 0.5]
    assert lexcli.sweep(preset="size", size="8,100", alpha=2).columns["alpha"] == [2, 2]


def test_rows_go_straight_into_a_data_frame():
    frame = pd.DataFrame(lexcli.sweep(beta="1,10", exact=True))
    assert list(frame)[:6] == ["alpha", "beta", "size", "iterations", "seed", "entropy"]
    assert [str(kind) for kind in frame.dtypes[:2]] == ["float64", "int64"]


def test_lexicons_and_traces_describe_the_same_runs():
    sweep = {"size": "4,30000", "runs": 2, "seed": 1, "iterations": 150}
    plain = pd.DataFrame(lexcli.sweep(**sweep)).set_index("seed").entropy
    words = pd.DataFrame(lexcli.sweep(**sweep, lexicon=True)).groupby("seed").probability
    traced = pd.DataFrame(lexcli.sweep(**sweep, trace=True)).groupby("seed").entropy.last()
    for seed, entropy in plain.items():
        assert -sum(p * math.log2(p) for p in words.get_group(seed)) == pytest.approx(entropy)
        assert traced[seed] == entropy

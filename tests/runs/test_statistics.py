import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lexcli.measures.correlation import Correlation, correlate
from lexcli.measures.significance import t_quantile
from lexcli.models.filex.system import Filex
from lexcli.runs.plan import plan_sweep
from lexcli.runs.summary import Summary
from lexcli.runs.trend import Trend
from lexcli.runs.view import sweep_view
from lexcli.tables.table import Table


@given(st.integers(2, 120), st.integers(2, 200), st.integers(0, 99))
def test_tau_and_p_are_scipys_with_and_without_ties(count, levels, seed):
    x, noise = np.random.default_rng(seed).integers(levels, size=(2, count)).astype(float)
    y = noise + x // 3
    ours = correlate(x, y)
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        assert ours == Correlation()
        return
    theirs = stats.kendalltau(x, y, method="auto" if count <= 33 else "asymptotic")
    assert (ours.tau, ours.p_value) == pytest.approx((theirs.statistic, theirs.pvalue))


def correlated(count, seed):
    """Normal pairs with correlation 1/√2, whose τ is exactly 1/2."""
    x, noise = np.random.default_rng(seed).normal(size=(2, count))
    return x, x + noise


def test_the_interval_is_scipys_bootstrap():
    x, y = np.round(correlated(80, 1), 1)
    theirs = stats.bootstrap(
        (x, y),
        lambda x, y: stats.kendalltau(x, y).statistic,
        paired=True,
        n_resamples=2000,
        method="percentile",
        rng=0,
    ).confidence_interval
    ours = correlate(x, y)
    assert (ours.tau_low, ours.tau_high) == pytest.approx(tuple(theirs), abs=0.015)


def test_the_interval_covers_the_truth_at_its_stated_rate():
    found = [correlate(*correlated(60, seed)) for seed in range(300)]
    covered = sum(each.tau_low <= 0.5 <= each.tau_high for each in found)
    assert stats.binomtest(covered, 300, 0.95).pvalue > 0.01


def test_a_large_sample_gets_an_interval_of_the_right_width():
    found = correlate(*correlated(50_000, 2))
    # The asymptotic variance of τ for normal pairs (Esscher, 1924).
    error = np.sqrt(4 * (1 / 9 - (2 / np.pi * np.arcsin(0.5**0.5 / 2)) ** 2) / 50_000)
    assert found.tau_high - found.tau_low == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_the_order_of_the_runs_does_not_matter():
    x, y = correlated(50, 3)
    assert correlate(x, y) == correlate(x[::-1], y[::-1])


def test_only_the_navigation_game_drops_failed_runs():
    runs = {
        "size": np.array([1, 2, 3, 4]),
        "entropy": np.array([1, 2, np.nan, 4]),
        "success_rate": np.array([1, 0.999, np.nan, 1]),
    }
    assert Trend.of(runs | {"game": np.full(4, "nav")}, "size").dropped == 2
    assert Trend.of(runs | {"game": np.full(4, "nav")}, "size", keep_failed=True).dropped == 1
    assert Trend.of(runs | {"game": np.full(4, "signal")}, "size").dropped == 1


def turn_of(means, seed=0):
    x = np.repeat(2.0 ** np.arange(len(means)), 10)
    y = np.repeat(means, 10) + np.random.default_rng(seed).normal(size=len(x))
    return tuple(Trend("size", "entropy", x, y, 0).turn.values())


def test_a_peak_or_a_trough_is_found_where_tau_is_blind():
    assert turn_of([0, 3, 5, 0]) == ("peak", 4)
    assert turn_of([0, -4, -2, 0]) == ("trough", 2)
    assert turn_of([0, 5, 10, 10]) == turn_of([0, 5]) == (None, None)


def test_a_rise_to_a_plateau_is_taken_for_a_peak_no_more_often_than_stated():
    false = sum(turn_of([-9, 0, 0, 0, 0, 0], seed) != (None, None) for seed in range(300))
    assert stats.binomtest(false, 300, 0.05, "greater").pvalue > 0.01


def test_a_grids_summary_and_view_show_an_inverted_u():
    plan = plan_sweep(Filex(), {"beta": "1,2,4", "size": "8,16,32"}, runs=5, seed=1)
    rows, summary = Table.join(plan.rows()).columns, Summary(plan)
    hill = 5.0 * np.equal(rows["size"], 16) - 5.0 * np.equal(rows["beta"], 2)
    entropy = hill + np.random.default_rng(0).normal(0, 0.1, len(hill))
    summary.add(Table(rows | {"entropy": entropy.tolist()}))
    assert ",".join(summary.table.columns).startswith("beta,x,y,n,dropped,tau,tau_low,tau_high,p_v")
    assert {(row["turn"], row["turn_at"]) for row in summary.table} == {("peak", 16)}
    peak, trough = sweep_view(summary).sentences
    assert "peak near size S = 16" in peak and "trough near β = 2" in trough


def test_students_quantile_is_scipys():
    freedom = np.append(np.arange(300), [10**4, 10**6, 10**9])
    assert t_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), 1e-12, nan_ok=True)

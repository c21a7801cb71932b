import numpy as np
import pytest
from scipy.stats import lognorm, multivariate_normal

import lexcli
from lexcli.studies.predict.process import Process
from lexcli.studies.predict.regression import NOISE, Posterior, Prior


def column(found, name="entropy"):
    return np.array(found.rows.columns[name], float)


def share_inside(found, entropies):
    low, high = column(found, "entropy_low"), column(found, "entropy_high")
    return np.mean((low <= entropies) & (entropies <= high))


def rms(misses):
    return np.sqrt(np.mean(np.square(misses)))


@pytest.fixture
def regression():
    rng = np.random.default_rng(1)
    features = rng.normal(size=(9, 3))
    priors = [
        Prior(2, np.array([1.0, 0, 0]), np.array([0, 1.0, 0.2])),
        Prior(1, np.array([0, 0.5, 0]), np.array([0.7, 0.1, 2.0])),
    ]
    return priors, features, features @ [0.8, 0.3, -0.5] + 0.4 * rng.normal(size=9)


def test_the_posterior_is_that_of_the_textbook_formulas(regression):
    priors, features, outcomes = regression
    weights, means, squares = [], [], []
    for prior in priors:
        for noise in NOISE:
            before = np.diag(prior.sds**2)
            marginal = features @ before @ features.T + noise**2 * np.eye(9)
            density = multivariate_normal(features @ prior.means, marginal).pdf(outcomes)
            weights.append(prior.odds * density * noise * lognorm(1, scale=1 / np.e).pdf(noise))
            gain = before @ features.T @ np.linalg.inv(marginal)
            means.append(prior.means + gain @ (outcomes - features @ prior.means))
            squares.append(before - gain @ features @ before + np.outer(means[-1], means[-1]))
    mean, square = (np.average(values, 0, weights) for values in (means, squares))
    found = Posterior.of(*regression).moments
    assert found[0] == pytest.approx(mean)
    assert found[1] == pytest.approx(square - np.outer(mean, mean))


def test_leaving_a_row_out_is_the_same_as_fitting_without_it(regression):
    priors, features, outcomes = regression
    refits = [
        Posterior.of(priors, np.delete(features, row, 0), np.delete(outcomes, row)).moments[0]
        for row in range(9)
    ]
    found = Posterior.of(*regression).left_out(features, outcomes)
    assert found == pytest.approx((features * refits).sum(1))


def test_the_features_carry_the_process_at_the_runs_and_none_of_it_far_away():
    settings = np.exp(np.random.default_rng(1).uniform(0, 3, (40, 4)))
    process = Process.through(settings)
    assert process.left_out(settings) == pytest.approx(0, abs=1e-4)
    assert process.left_out(1e9 * settings).diagonal() == pytest.approx(1, abs=1e-4)


def test_a_planted_mapping_gives_its_predictions_back(planted):
    new = planted.settings(400, seed=2)
    found = lexcli.predict(planted.runs(300), at=new)
    assert planted.mean(new).std() > 1
    assert rms(column(found) - planted.mean(new)) < 0.07
    assert 0.9 <= share_inside(found, planted.run(new, seed=2)["entropy"]) <= 0.98
    (summary,) = found.summary
    assert summary["outcome"] == "better"
    assert summary["alpha_exponent"] == pytest.approx(1, abs=0.2)
    assert summary["beta_exponent"] == pytest.approx(1, abs=0.2)
    assert summary["gain"] == pytest.approx(1, abs=0.03)


def test_the_summary_has_the_errors_of_real_refits(planted):
    runs = {name: np.array(cells) for name, cells in planted.runs(16).items()}
    entropies, sizes = runs["entropy"], runs["size"]
    design = np.column_stack([np.ones(16), *np.log(list(runs.values())[:4])])
    refits = {"error": [], "error_linear": [], "error_mean": []}
    for row in range(16):
        kept = np.arange(16) != row
        rest, at = (
            {n: cells[rows].tolist() for n, cells in runs.items()} for rows in (kept, ~kept)
        )
        refits["error"].append(lexcli.predict(rest, at=at).rows[0]["entropy"])
        refits["error_linear"].append(
            design[row] @ np.linalg.lstsq(design[kept], entropies[kept])[0]
        )
        refits["error_mean"].append(entropies[kept].mean())
    errors = {n: rms(np.clip(found, 0, np.log2(sizes)) - entropies) for n, found in refits.items()}
    (summary,) = lexcli.predict(runs).summary
    # The refits also move the point about which FiLex is expanded.
    assert summary["error"] == pytest.approx(errors.pop("error"), rel=0.15)
    assert {name: summary[name] for name in errors} == pytest.approx(errors)


@pytest.mark.parametrize(
    ("shape", "verdict"),
    [
        (lambda rate: 0 * rate, "no better"),
        (lambda rate: 0.4 * rate, "no better"),
        (lambda rate: 0.4 * rate**2 - 1, "correction only"),
    ],
)
def test_where_filex_is_wrong_it_says_so_and_the_intervals_hold(planted, shape, verdict):
    def runs(count, seed):
        settings = planted.settings(count, seed) | {"size": np.full(count, 64)}
        noise = np.random.default_rng(seed + 100).normal(0, 0.25, count)
        return settings | {"entropy": 3 + shape(np.log(settings["learning_rate"] / 2e-3)) + noise}

    new = runs(500, 0)
    draws = [lexcli.predict(runs(50, seed), at=new) for seed in range(1, 6)]
    assert {found.summary[0]["outcome"] for found in draws} == {verdict}
    linear = np.mean([found.summary[0]["error_linear"] for found in draws])
    assert rms([column(found) - new["entropy"] for found in draws]) < 1.1 * linear
    assert 0.9 <= np.mean([share_inside(found, new["entropy"]) for found in draws]) <= 0.98


def test_a_setting_that_never_varied_widens_the_interval(planted):
    fixed = {"buffer_size": 256, "size": 64, "steps": 20480}
    runs = planted.run({"learning_rate": np.geomspace(1e-3, 0.03, 60), **fixed}, seed=1)
    found = lexcli.predict(runs, learning_rate=0.02, buffer_size=[256, 32])
    seen, unseen = column(found, "entropy_high") - column(found, "entropy_low")
    assert unseen > 2 * seen
    assert found.rows.columns["outside"] == [False, True]
    assert any("buffer_size never varies" in sentence for sentence in found.view().sentences)


def test_the_order_of_runs_and_the_units_of_an_own_table_change_nothing(planted):
    runs = planted.runs(20)
    other = {name: cells[::-1] for name, cells in runs.items()}
    other["steps"] = [steps / 1000 for steps in other["steps"]]
    expected = column(lexcli.predict(runs, steps=[1e4, 1e5]))
    assert column(lexcli.predict(other, steps=[10, 100])) == pytest.approx(expected)


def test_intervals_keep_within_what_an_entropy_can_be_and_never_close(planted):
    found = lexcli.predict(planted.runs(10), learning_rate="1e-9:1e3:9", size=[1, 2, 64])
    low, mean, high = (column(found, f"entropy{end}") for end in ("_low", "", "_high"))
    ceiling = np.log2(column(found, "size"))
    assert ((low >= 0) & (low <= mean) & (mean <= high) & (high <= ceiling)).all()
    assert (high - low)[ceiling > 0].min() > 0.2


def test_a_solution_is_near_the_planted_one_and_its_range_holds_it(planted):
    fixed = {"buffer_size": 128, "size": 64, "steps": 20480}
    (target,) = planted.mean({"learning_rate": np.array([0.005]), **fixed})
    (row,) = lexcli.predict(planted.runs(150), target=target, solve="learning_rate", **fixed).rows
    assert row["entropy"] == pytest.approx(target, abs=0.01)
    assert 0.004 < row["learning_rate_low"] < 0.005 < row["learning_rate_high"] < 0.00625
    assert row["solved"] and not row["outside"]


def test_a_curve_that_turns_has_two_solutions_or_none():
    places = np.linspace(-2, 2, 30)
    runs = {"learning_rate": 1e-3 * np.exp(places), "entropy": 4 - places**2 / 2}
    found = lexcli.predict(runs, target=3.5, solve="learning_rate")
    assert column(found, "learning_rate") == pytest.approx([1e-3 / np.e, 1e-3 * np.e], rel=0.02)
    none = lexcli.predict(runs, target=9, solve="learning_rate")
    assert [(r["learning_rate"], r["entropy"], r["solved"]) for r in none.rows] == [
        (None, None, False)
    ]
    assert none.view().sentences[0].startswith("No learning_rate from")


def test_suggested_runs_teach_more_than_random_ones(planted):
    new, errors = planted.settings(200, seed=99), {"suggested": [], "random": []}
    for seed in range(8):
        first = planted.runs(8, seed)
        suggested = lexcli.predict(first, suggest=8).rows.columns
        chosen = {"suggested": {name: np.array(cells) for name, cells in suggested.items()}}
        for how, settings in (chosen | {"random": planted.settings(8, seed + 50)}).items():
            both = {n: first[n] + cells for n, cells in planted.run(settings, seed + 50).items()}
            errors[how].append(rms(column(lexcli.predict(both, at=new)) - planted.mean(new)))
    assert np.mean(errors["suggested"]) < np.mean(errors["random"])

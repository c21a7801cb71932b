"""Whole runs: what they learn, what they measure, and that a seed fixes them."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import lexcli
from lexcli.core.progress import Cancelled
from lexcli.models.lewis.batches import Batches, Urn
from lexcli.models.lewis.compiled import engine
from lexcli.models.lewis.settings import LewisSettings

SMALL = {"values": 4, "hidden": 32, "batch_size": 64, "updates": 400, "snapshots": 0}


def bits(counts):
    return stats.entropy(list(counts.values()), base=2)


def test_the_defaults_give_the_figures_of_egg():
    """EGG, over six seeds: accuracy 0.91 to 1, held out 0 to 0.1, 6.45 to 6.62 bits, and topsim
    0.18 to 0.24. The mean of two of our runs should lie about there."""
    runs = lexcli.sweep("lewis", runs=2, seed=1).columns
    assert np.mean(runs["accuracy"]) >= 0.91
    assert np.mean(runs["accuracy_held_out"]) <= 0.15
    assert 6.45 <= np.mean(runs["message_entropy"]) <= math.log2(100)
    assert 0.16 <= np.mean(runs["topsim"]) <= 0.26


@pytest.mark.parametrize("estimator", ["reinforce", "gumbel"])
@pytest.mark.parametrize("ending", ["fixed", "variable"])
@pytest.mark.parametrize(("task", "chance"), [("reconstruct", 1 / 15), ("discriminate", 1 / 5)])
def test_agents_start_near_chance_and_learn(task, chance, ending, estimator):
    given = SMALL | {"task": task, "ending": ending, "estimator": estimator, "snapshots": 1}
    before, after = lexcli.lewis(seed=1, **given | {"updates": 1200}).snapshots
    assert before.accuracy < 2.5 * chance
    assert after.accuracy > 0.6


def test_a_length_cost_shortens_messages():
    free, dear = (
        lexcli.lewis(seed=1, **SMALL, length=6, ending="variable", length_cost=cost)
        for cost in (0, 0.3)
    )
    assert dear.mean_length < free.mean_length - 1


def test_a_huge_length_cost_leaves_silence_and_empty_measures():
    run = lexcli.lewis(seed=1, **SMALL, ending="variable", length_cost=100)
    assert run.messages() == [[]] * 16
    assert (run.mean_length, run.message_entropy, run.status) == (0, 0, "ok")
    assert run.entropy is run.topsim is run.posdis is run.bosdis is None
    assert "a dash" in run.view().sentences[-1]


def test_measures_are_over_the_stated_objects_at_the_stated_weights():
    given = {"ending": "variable", "frequencies": "zipf", "held_out": 0.25, "updates": 150}
    run = lexcli.lewis(seed=2, **SMALL | given, length=6)
    said = list(run.meanings())
    assert sum(each["held_out"] for each in said) == 4
    assert [1 / each["probability"] for each in said] == pytest.approx(
        [rank / said[0]["probability"] for rank in range(1, 17)]
    )
    symbols, messages = Counter(), Counter()
    for each in said:
        messages[tuple(each["message"])] += each["probability"]
        for symbol in each["message"]:
            symbols[symbol] += each["probability"]
    assert len({len(message) for message in messages}) > 1
    assert max(symbols) < run.settings.size
    assert run.entropy == pytest.approx(bits(symbols))
    assert run.message_entropy == pytest.approx(bits(messages))
    assert run.mean_length == pytest.approx(symbols.total())
    for hidden, accuracy in ((False, run.accuracy), (True, run.accuracy_held_out)):
        scores = [(e["accuracy"], e["probability"]) for e in said if e["held_out"] == hidden]
        assert accuracy == pytest.approx(sum(a * w for a, w in scores) / sum(w for _, w in scores))


def test_training_never_shows_a_held_out_object(monkeypatch):
    shown, train = set(), engine.CompiledEngine.train

    def spy(self, batches, report):
        shown.update(batches.objects.ravel().tolist())
        return train(self, batches, report)

    monkeypatch.setattr(engine.CompiledEngine, "train", spy)
    run = lexcli.lewis(seed=1, task="discriminate", held_out=0.29, updates=3, snapshots=0)
    assert shown == set(np.flatnonzero(~run.world.held_out)) and len(shown) == 71


@pytest.mark.parametrize("frequencies", [np.ones(6), 1 / np.arange(1.0, 7)], ids=["even", "zipf"])
def test_targets_and_distractors_follow_the_frequencies(frequencies):
    members = np.array([0, 2, 3, 5])
    settings = LewisSettings(task="discriminate", distractors=1, batch_size=1000)
    targets, others = Batches(settings, Urn(members, frequencies), 1).draw(40).objects.T
    assert (targets != others).all()
    shares = frequencies[members] / frequencies[members].sum()
    pairs = [(a, b) for a in range(4) for b in range(4) if a != b]
    seen = [((targets == members[a]) & (others == members[b])).sum() for a, b in pairs]
    expected = [len(targets) * shares[a] * shares[b] / (1 - shares[a]) for a, b in pairs]
    assert stats.chisquare(seen, expected).pvalue > 0.001


def test_gumbel_noise_is_gumbel():
    settings = LewisSettings(estimator="gumbel", batch_size=500)
    noise = Batches(settings, Urn(np.arange(4), np.ones(4)), 1).draw(1).noise
    assert stats.kstest(noise.ravel(), "gumbel_r").pvalue > 0.001


def same_weights(first, second):
    return all((first.weights[name] == second.weights[name]).all() for name in first.weights)


@pytest.mark.parametrize("estimator", ["reinforce", "gumbel"])
def test_snapshots_do_not_change_a_run_and_the_seed_does(estimator):
    given = SMALL | {"updates": 60, "task": "discriminate", "estimator": estimator}
    plain = lexcli.lewis(seed=1, **given)
    watched = lexcli.lewis(seed=1, **given | {"snapshots": 9})
    assert same_weights(plain, watched) and plain.row() == watched.row()
    assert not same_weights(plain, lexcli.lewis(seed=2, **given))


def test_a_large_run_does_not_depend_on_the_cores():
    given = {"hidden": 160, "batch_size": 1030, "updates": 2, "snapshots": 0}
    assert engine.shard_size(LewisSettings(hidden=160, batch_size=1030), 20) < 1030 / 3
    one, three = (lexcli.lewis(seed=1, jobs=jobs, **given) for jobs in (1, 3))
    assert same_weights(one, three)


@pytest.mark.parametrize(
    "idle",
    [{"length_cost": 1}, {"temperature": 5}, {"distractors": 9}],
    ids=lambda idle: next(iter(idle)),
)
def test_a_setting_with_no_effect_has_none_and_says_so(idle, caplog):
    given = SMALL | {"updates": 5, "seed": 1}
    assert same_weights(lexcli.lewis(**given), lexcli.lewis(**given, **idle))
    assert f"{next(iter(idle))} has no effect without" in caplog.text


def test_divergence_is_a_status(monkeypatch):
    from lexcli.models.lewis import run

    def broken(*given):
        weights = dict(initial(*given))
        weights["task.head.bias"][0] = np.nan
        return weights

    initial, train = run.initial_weights, lexcli.lewis
    monkeypatch.setattr(run, "initial_weights", broken)
    diverged = train(seed=1, **SMALL)
    assert (diverged.status, diverged.updates_taken, diverged.accuracy) == ("diverged", 0, None)
    assert "diverged" in diverged.view().sentences[0]


@pytest.mark.parametrize("estimator", ["reinforce", "gumbel"])
def test_the_wildest_learning_rate_gives_a_row_with_no_nan(estimator):
    row = lexcli.lewis(seed=1, **SMALL, learning_rate=1e6, estimator=estimator).row()
    assert all(cell == cell for cell in row.values())


def test_progress_can_cancel_a_long_run():
    def stop(done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        lexcli.lewis(updates=10**9, snapshots=0, progress=stop)


def test_both_engines_make_the_same_short_run():
    pytest.importorskip("torch")
    given = SMALL | {"updates": 25, "ending": "variable", "seed": 3}
    ours, theirs = (lexcli.lewis(engine=name, **given) for name in ("numba", "torch"))
    assert ours.messages() == theirs.messages() and ours.accuracy == theirs.accuracy


def test_a_model_of_ones_own_is_trained_and_repeatable(tmp_path):
    torch = pytest.importorskip("torch")
    from lexcli.models.lewis.pytorch.model import Game

    class Elman(Game):
        def __init__(self, settings, values):
            super().__init__(settings, values)
            self.sender.cell = torch.nn.RNNCell(settings.embedding, settings.hidden)

    given = SMALL | {"updates": 5, "seed": 1, "model": Elman}
    run = lexcli.lewis(**given)
    assert run.weights["sender.cell.weight_hh"].shape == (32, 32)
    assert run.row()["engine"] == "torch" and same_weights(run, lexcli.lewis(**given))
    with pytest.raises(lexcli.InputError, match="built-in model"):
        lexcli.lewis(**given, save=tmp_path / "agents.npz")

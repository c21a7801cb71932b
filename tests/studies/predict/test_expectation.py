import numpy as np
import pytest
from scipy import ndimage
from scipy.stats import betabinom

from lexcli.models.filex.simulation import Runs, simulate
from lexcli.studies.predict.expectation import OCTAVES, TABLE, expected_entropy
from scripts.make_entropy_table import entropies


@pytest.mark.parametrize(
    "settings",
    [
        (0.001, 10, 64, 1000),
        (0.03, 3, 11, 3),
        (0.7, 1, 100, 1),
        (0.3, 2, 3, 50),
        (2.5, 5, 45, 22),
        (13, 3, 700, 90),
        (0.1, 300, 24, 6),
        (900, 1, 20, 300_000),
        (6000, 7, 5000, 11),
    ],
)
def test_it_is_within_a_fiftieth_of_a_bit_of_a_long_simulation(settings):
    spread = simulate(Runs.of(*settings, np.arange(100))).entropy.std()
    runs = 100 + int((spread / 0.005) ** 2)
    simulated = simulate(Runs.of(*settings, 100 + np.arange(runs))).entropy.mean()
    assert expected_entropy(*np.transpose([settings])) == pytest.approx(simulated, abs=0.02)


def test_with_one_draw_it_is_that_of_a_polya_urn():
    rng = np.random.default_rng(1)
    for _ in range(100):
        alpha = 2 ** rng.uniform(-10, 14)
        size, iterations = (int(2 ** rng.uniform(least, 13)) for least in (1, 0))
        counts = np.arange(iterations + 1)
        shares = (counts + alpha / size) / (iterations + alpha)
        chances = betabinom.pmf(counts, iterations, alpha / size, alpha - alpha / size)
        exact = -size * chances @ (shares * np.log2(shares))
        assert expected_entropy([alpha], 1, size, iterations) == pytest.approx(exact, abs=0.02)


def test_beyond_the_table_it_stays_as_at_the_edge():
    assert expected_entropy([1e-9], 4, 64, 1e9) == expected_entropy([2**-10], 4, 64, 2**20)


def test_the_table_is_what_its_script_makes(monkeypatch):
    monkeypatch.setitem(OCTAVES, "alpha", (-1, 0))
    stored = np.load(TABLE)["millibits"][9:11, 3] / 1000
    assert entropies(8) == pytest.approx(stored, abs=0.001)


def test_the_spline_is_scipys():
    first, last = np.transpose(list(OCTAVES.values()))[:, :, None]
    octaves = np.hstack([first, last, np.random.default_rng(0).uniform(first, last, (4, 1200))])
    with np.load(TABLE) as stored:
        padded = np.pad(stored["millibits"] / 1000, 2, "reflect", reflect_type="odd")
    theirs = ndimage.map_coordinates(padded, octaves - first + 2, mode="mirror")
    assert expected_entropy(*2**octaves) == pytest.approx(theirs, abs=1e-11)

"""Phases of made-up fronts whose answers are known."""

import numpy as np
import pytest

from lexcli.analyses.pareto.phases import beta_intervals, find_features, robust_features
from lexcli.analyses.pareto.search.points import Points

X = np.linspace(0, 1, 101)
ARC = 1 - (1 - X) ** 2


def front(entropy, energy=X):
    """On axes 4 bits wide and 2 high, so that a slope of 1 is β̂ = 0.5."""
    return Points(5 + 4 * energy, 5 + 2 * entropy)


def kinds(points):
    return [feature.kind for feature in find_features(points)]


def dented(depth):
    """The arc, with the part from 0.3 to 0.7 sagging below its chord."""
    chord = np.interp(X, X[[30, 70]], ARC[[30, 70]])
    return np.where(abs(X - 0.5) < 0.2, chord - depth * (1 - ((X - 0.5) / 0.2) ** 2), ARC)


def test_intervals_are_the_slopes_of_the_hull():
    points = Points(np.array([0.0, 1, 2, 3, 2.5]), np.array([0.0, 0.8, 0.9, 1.4, 0.1]))
    expected = [[0.8, np.inf], [0.3, 0.8], [np.nan] * 2, [0, 0.3], [np.nan] * 2]
    np.testing.assert_allclose(beta_intervals(points), expected)


@pytest.mark.parametrize("points", [6, 11, 101, 500])
def test_a_smooth_front_has_no_features(points):
    angles = np.linspace(0, np.pi / 2, points)
    assert kinds(front(np.sin(angles), 1 - np.cos(angles))) == []


@pytest.mark.parametrize("step", [1, 10])
def test_a_line_is_one_straight_stretch(step):
    [line] = find_features(front(X[::step], X[::step]))
    assert (line.kind, line.first, line.last) == ("straight", 0, 100 // step)
    assert (line.beta_low, line.size) == pytest.approx((0.5, 1))


def test_two_lines_meet_in_a_second_order_transition():
    features = find_features(front(np.interp(X, [0, 0.4, 1], [0, 0.8, 1])))
    assert [feature.kind for feature in features] == ["straight", "straight", "second-order"]
    corner = features[2]
    assert corner.first == corner.last == 40
    assert (corner.beta_low, corner.beta_high) == pytest.approx((1 / 6, 1))
    assert corner.size == pytest.approx(np.degrees(np.arctan(2) - np.arctan(1 / 3)))


def test_a_cavity_is_a_first_order_transition():
    [cavity] = [each for each in find_features(front(dented(0.06))) if each.kind == "first-order"]
    assert (cavity.first, cavity.last) == (30, 70)
    assert (cavity.beta_low, cavity.size) == pytest.approx((0.5, 0.06 / np.sqrt(2)))


def test_a_wide_gap_is_a_first_order_transition_and_not_a_straight_stretch():
    kept = abs(X - 0.5) > 0.195
    found = {each.kind: each for each in find_features(front(ARC[kept], X[kept]))}
    assert (found["first-order"].first, found["first-order"].last) == (30, 31)
    assert "straight" not in found


@pytest.mark.parametrize(
    ("noise", "resmoothed_depth", "reported"),
    [(0.002, 0.05, True), (0.03, 0.05, False), (0.002, 0.01, False)],
)
def test_a_cavity_must_stand_out_from_noise_and_survive_smoothing(
    noise, resmoothed_depth, reported
):
    random = np.random.default_rng(0)

    def replicas(places):
        resampled = [front(dented(random.normal(0.06, noise)))[places] for _ in range(16)]
        return resampled, [front(dented(0.06))[places], front(dented(resmoothed_depth))[places]]

    found = [feature.kind for feature in robust_features(front(dented(0.06)), replicas)]
    assert ("first-order" in found) == reported

"""The vector code against numpy."""

import importlib.util

import numba
import numpy as np
import pytest
from scipy import stats

from lexcli.simd import matrices
from lexcli.simd.functions import draw_gumbel, exp2, minus_log2, tanh
from lexcli.simd.lanes import FOUR, LANES, band, load, reduce_sum, store, store_maxima, store_sums
from lexcli.simd.matrices import BIASED, PLAIN, TRANSPOSED_ADD


@numba.njit
def apply_functions(values):
    for place in range(0, values.shape[1], LANES):
        store(values, 0, place, exp2(load(values, 0, place)))
        store(values, 1, place, minus_log2(load(values, 1, place)))
        store(values, 2, place, tanh(load(values, 2, place)))


@numba.njit
def call_draw_gumbel(noise, generator):
    draw_gumbel(noise, len(noise), generator)


def test_elementary_functions():
    count = 2**16
    ranges = np.linspace(-100, 100, count), np.geomspace(1e-8, 30, count), np.linspace(-9, 9, count)
    given = np.array(ranges, np.float32)
    given[2, :3] = -1e30, np.inf, np.nan
    found, exact = given.copy(), given.astype(float)
    apply_functions(found)
    np.testing.assert_allclose(found[0], np.exp2(exact[0]), rtol=5e-7)
    np.testing.assert_allclose(found[1], -np.log2(exact[1]), rtol=2e-6)
    np.testing.assert_allclose(found[2], np.tanh(exact[2]), atol=3e-7)


@pytest.fixture(scope="module", params=["this processor's tiles", "the other kind's"])
def multiply(request):
    """The tiles meant for AVX-512 and those meant for AVX2 both run anywhere."""
    module = matrices
    if request.param == "the other kind's":
        module = importlib.util.module_from_spec(matrices.__spec__)
        matrices.__spec__.loader.exec_module(module)
        module.HAS_AVX512 = not matrices.HAS_AVX512
    routine = module.multiply
    return numba.njit(lambda out, left, right, sizes, kind: routine(out, left, right, *sizes, kind))


@pytest.mark.parametrize("columns", [16, 32, 48, 80])
@pytest.mark.parametrize("inner", [1, 2, 7, 32, 60])
def test_products_of_every_height_write_only_their_own_cells(multiply, inner, columns):
    random = np.random.default_rng(inner)
    out, left, right = random.normal(size=(3, 64, 96)).astype(np.float32)
    for rows in range(27):
        plain = left[:rows, :inner] @ right[:inner, :columns]
        added = out[:rows, :columns] + left[:inner, :rows].T @ right[:inner, :columns]
        for kind, part in {
            PLAIN: plain,
            BIASED: plain + right[inner, :columns],
            TRANSPOSED_ADD: added,
        }.items():
            found, expected = out.copy(), out.copy()
            expected[:rows, :columns] = part
            multiply(found, left, right, (rows, inner, columns), kind)
            np.testing.assert_allclose(found, expected, atol=2e-5)


def test_a_band_is_summed_as_its_rows_are_one_by_one():
    @numba.njit
    def fold(values, found):
        store_sums(found, 0, 0, load(values, band(FOUR, 0, 1), 0))
        store_maxima(found, 1, 0, load(values, band(FOUR, 0, 1), 0))
        for row in range(4):
            found[2, row] = reduce_sum(load(values, row, 0))

    values = np.random.default_rng(0).normal(size=(4, LANES)).astype(np.float32)
    fold(values, found := np.zeros((3, 4), np.float32))
    np.testing.assert_allclose(found[:2], [values.sum(axis=1), values.max(axis=1)], atol=1e-6)
    assert found[0].tolist() == found[2].tolist()


def test_noise_is_uniform_and_independent():
    generator, noise = np.array([7], np.uint64), np.empty((400, 64, 64), np.float32)
    for chunk in noise:
        call_draw_gumbel(chunk, generator)
    uniform = np.exp2(-np.exp2(-noise.astype(float))).ravel()
    assert stats.kstest(uniform, "uniform").pvalue > 1e-3
    cells = (uniform * 16).astype(int)
    for lag in (1, 2, 16, 64, 4096):  # The next word, vector, row and chunk.
        pairs = cells.reshape(-1, 2, lag)
        assert stats.chisquare(np.bincount((16 * pairs[:, 0] + pairs[:, 1]).ravel())).pvalue > 1e-3

"""Kernels round as IEEE 754 says, so that a script settles a near tie alike on every processor."""

import numpy as np
import pytest

from tkenv.jit.kernels import Doubles, Int64s, kernel
from tkenv.jit.sums import SUM_LANES, faded_sum


@kernel
def weighed(values: Doubles, weights: Doubles) -> float:
    total = 0.0
    for index in range(len(values)):
        total += values[index] * weights[index] + values[index] / 3
    return total


@kernel
def faded(weights: Doubles, distances: Int64s, start: int) -> float:
    return faded_sum(weights, distances, start, 2)


@pytest.mark.parametrize("seed", range(5))
def test_a_kernel_neither_reorders_nor_fuses_its_arithmetic(seed):
    values, weights = np.random.default_rng(seed).normal(size=(2, 200))
    total = 0.0
    for value, weight in zip(values.tolist(), weights.tolist(), strict=True):
        total += value * weight + value / 3
    assert weighed(values, weights) == total


@pytest.mark.parametrize("start", [0, SUM_LANES, 2 * SUM_LANES])
def test_a_sum_in_vectors_adds_halves(start):
    random = np.random.default_rng(start)
    weights, distances = random.normal(size=3 * SUM_LANES), random.integers(0, 100, 3 * SUM_LANES)
    terms = (weights * (1 / (2 + distances)))[start : start + SUM_LANES]
    while len(terms) > 1:
        terms = np.add(*np.split(terms, 2))
    assert faded(weights, distances, start) == terms[0]

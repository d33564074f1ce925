import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms
from graphs import counts
from multiscale.model.distances import Distances
from multiscale.selection.paper import objective
from multiscale.selection.tree import merge_neighbours

FOUR, TWO = [0, 0, 1, 1, 2, 2, 3, 3], [0, 0, 0, 0, 1, 1, 1, 1]
SINGLE, ONE = list(range(8)), [0] * 8


def test_a_worked_case_of_equations_7_and_8():
    # With entropies of 3, 2, 1 and 0 bits, nested partitions have NVI = 1 − H(coarse) / H(fine).
    result = ms.select(ms.Sweep.from_labels([SINGLE, FOUR, FOUR, TWO, TWO, ONE]), rule="paper")
    # Two clusters: {S, F, F, T, T} and {O}. Within: 2·(2/3 + 4/3 + 4/2) = 8. Between: 1.
    two = (8 / 2) / 1
    # Three: {S, F, F}, {T, T} and {O}. Within: 2·(2/3). Between: (2/3 + 1/2 + 1/2) / 3, 1 and 1.
    three = (4 / 3 / 3) / ((5 / 9 + 1 + 1) / 3)
    assert result.f_curve == pytest.approx([two, three, 0, 0, 0])
    assert [candidate.span for candidate in result.candidates] == [(0, 1), (1, 3), (3, 5), (5, 6)]
    assert counts(result) == [4, 2]
    assert all(level.p_value is None for level in result.levels)


def test_equal_partitions_join_only_if_they_are_neighbours():
    result = ms.select(ms.Sweep.from_labels([FOUR, FOUR, TWO, FOUR, FOUR]), rule="paper")
    assert [level.span for level in result.levels] == [(0, 2), (2, 3), (3, 5)]


def test_a_cluster_must_cover_a_twentieth_of_the_scales():
    three = [0, 0, 1, 1, 2, 2, 2, 2]
    sweep = ms.Sweep.from_labels([FOUR] * 55 + [three] * 2 + [TWO] * 3)
    assert counts(ms.select(sweep, rule="paper")) == [4, 2]


@pytest.mark.parametrize("length", [1, 2, 10])
def test_a_sweep_that_never_changes_is_one_level(length):
    assert counts(ms.select(ms.Sweep.from_labels([TWO] * length), rule="paper")) == [2]


@given(st.lists(st.lists(st.integers(0, 2), min_size=6, max_size=6), min_size=2, max_size=7))
def test_f_matches_a_transcription_of_equation_7(rows):
    nvi = ms.method("nvi")
    distances = Distances([ms.Partition(row) for row in rows], nvi)
    matrix = distances.between(range(len(rows)), range(len(rows)))
    for runs in merge_neighbours(distances):
        assert list(itertools.chain(*runs)) == list(range(len(rows)))
        if (nc := len(runs)) == 1:
            continue
        within = sum(nvi(rows[x], rows[y]) for run in runs for x in run for y in run) / nc
        between = sum(
            np.mean([nvi(rows[x], rows[y]) for x in p for y in q])
            for p, q in itertools.combinations(runs, 2)
        ) / math.comb(nc, 2)
        assert objective(matrix, runs) == pytest.approx(within / between if within else 0)

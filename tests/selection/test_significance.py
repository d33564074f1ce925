import numpy as np
import pytest
from scipy.stats import t

import multiscale as ms
from graphs import blocks
from multiscale.selection import significance
from multiscale.selection.null import Null


def run_test(optima):
    """Test four clear blocks against these optima; return the p-value and the draws used."""
    network, labels = blocks([500] * 4, 0.2, 0.005)
    used = []

    def run(draws):
        used.extend(draw.number for draw in draws)
        return [optima[draw.number] for draw in draws]

    tester = significance.Tester(Null.of(network), 0.01, 0, run)
    return tester(labels.astype(np.int32), np.zeros(len(labels), np.int32)), used


@pytest.mark.parametrize(("many_edges", "count"), [(10**9, 4), (0, 2)])
def test_a_clear_level_of_a_large_network_needs_only_two_draws(many_edges, count, monkeypatch):
    monkeypatch.setattr(significance, "MANY_EDGES", many_edges)
    optima = np.array([0.0, 0.001, -0.001, 0.002]) - 1
    p_value, used = run_test(optima)
    assert used == [*range(count)]
    assert 0 < p_value < 1e-3
    # Only the distance to the draws is not known here, so a second test at another gives the scale.
    farther = run_test(optima - 0.5)[0]
    spread = optima[:count].std(ddof=1) * np.sqrt(1 + 1 / count)
    assert t.isf(farther, count - 1) - t.isf(p_value, count - 1) == pytest.approx(
        0.5 / spread, 1e-3
    )


def test_two_draws_that_leave_doubt_are_followed_by_more(monkeypatch):
    monkeypatch.setattr(significance, "MANY_EDGES", 0)
    p_value, used = run_test([0.1, 0.15, 0.12, 0.13])
    assert used == [0, 1, 2, 3]
    assert p_value < 1e-3


def test_a_close_test_draws_until_the_seed_no_longer_decides():
    sweep = ms.sweep(ms.datasets.karate().network, "isimb")
    for seed in range(12):
        assert [level.n_communities for level in ms.select(sweep, seed=seed).levels] == [4, 2]

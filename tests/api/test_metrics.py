import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn import metrics

import multiscale as ms

label_pairs = st.lists(st.tuples(st.integers(0, 5), st.integers(-2, 40)), min_size=1, max_size=60)
ORACLES = {
    "nmi": metrics.normalized_mutual_info_score,
    "ami": metrics.adjusted_mutual_info_score,
    "ari": metrics.adjusted_rand_score,
}


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("name", ORACLES)
@given(label_pairs)
def test_similarities_match_scikit_learn(name, rows):
    a, b = np.array(rows).T
    expected = 1.0 if ms.Partition(a) == ms.Partition(b) else ORACLES[name](a, b)
    assert ms.method(name)(a, b) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("name", ORACLES)
def test_large_partitions_do_not_overflow(name):
    rng = np.random.default_rng(0)
    a = rng.integers(0, 3, 200_000)
    b = np.where(rng.random(len(a)) < 0.3, rng.integers(0, 4, len(a)), a)
    assert ms.method(name)(a, b) == pytest.approx(ORACLES[name](a, b), abs=1e-9)


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@given(label_pairs)
def test_distances_follow_equation_5(rows):
    a, b = np.array(rows).T
    h_a, h_b = (entropy(np.unique(labels, return_counts=True)[1]) for labels in (a, b))
    mutual = metrics.mutual_info_score(a, b)
    vi, joint = h_a + h_b - 2 * mutual, h_a + h_b - mutual
    assert ms.method("vi")(a, b) == pytest.approx(vi, abs=1e-9)
    assert ms.method("nvi")(a, b) == pytest.approx(vi / joint if joint > 1e-9 else 0, abs=1e-9)


def test_a_partial_reference_is_scored_on_the_nodes_that_it_labels():
    partition = ms.Partition([0, 0, 1, 1, 2, 2], tuple("abcdef"))
    truth = {"a": "x", "b": "y", "c": "y", "d": "y", "e": "z"}
    expected = metrics.adjusted_rand_score([0, 0, 1, 1, 2], list(truth.values()))
    assert ms.score(partition, truth, "ari") == pytest.approx(expected)


def test_partitions_of_different_lengths_are_refused():
    with pytest.raises(ms.MultiscaleError, match="2 and 3 labels"):
        ms.method("nmi")([0, 1], [0, 1, 2])


def test_each_level_is_matched_at_most_once():
    fine, coarse = np.arange(24) // 4, np.arange(24) // 12
    score = ms.score_levels([fine, fine, np.arange(24) % 2], [fine, coarse])
    assert (score.precision, score.recall, score.f1) == pytest.approx((1 / 3, 1 / 2, 2 / 5))
    assert ms.score_levels([], [fine, coarse]) == ms.LevelScore(0, 0, 2)

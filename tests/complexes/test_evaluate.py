import json
import math
from itertools import combinations, permutations

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import multiscale as ms

groups = st.lists(st.frozensets(st.integers(0, 8), min_size=1), max_size=5, unique=True)
TRIANGLES = [*combinations("ABC", 2), *combinations("DEF", 2), ("C", "D")]


def plain_scores(found, known):
    def recall(ours, theirs):
        shared = [
            max((len(a & b) for b in theirs if len(a & b) / len(a | b) >= 0.5), default=0)
            for a in ours
        ]
        return sum(map(bool, shared)) / len(ours), sum(shared) / sum(map(len, ours))

    def omega(a, b):
        value = len(a & b) ** 2 / (len(a) * len(b))
        return value if value > 0.25 else 0

    shared = [[len(a & b) for b in found] for a in known]
    fraction = sum(any(omega(a, b) for b in found) for a in known) / len(known)
    sensitivity = sum(map(max, shared)) / sum(map(len, known))
    ppv = sum(map(max, zip(*shared, strict=True))) / max(1, sum(map(sum, shared)))
    few, many = sorted([found, known], key=len)
    mmr = max(sum(map(omega, few, order)) for order in permutations(many)) / len(known)
    (recall_c, recall_p), (precision_c, precision_p) = recall(known, found), recall(found, known)
    return {
        "recall_c": recall_c,
        "precision_c": precision_c,
        "recall_p": recall_p,
        "precision_p": precision_p,
        "total": recall_c + precision_c + recall_p + precision_p,
        "fraction_matched": fraction,
        "sensitivity": sensitivity,
        "ppv": ppv,
        "accuracy": math.sqrt(sensitivity * ppv),
        "mmr": mmr,
        "composite": fraction + math.sqrt(sensitivity * ppv) + mmr,
    }


@given(groups.filter(bool), groups.filter(bool))
def test_scores_equal_their_formulas(found, known):
    assert dict(ms.evaluate(found, known)) == pytest.approx(plain_scores(found, known))


@pytest.mark.parametrize(
    ("network", "reference", "kept", "composite", "total"),
    [
        ("collins2007.txt", "mips_3_100.txt", 127, 1.746, 1.397),
        ("collins2007.txt", "sgd.txt", 137, 2.092, 2.046),
        ("krogan2006_core.txt", "mips_3_100.txt", 143, 1.427, 0.914),
        ("krogan2006_core.txt", "sgd.txt", 167, 1.742, 1.397),
        ("biogrid_yeast_physical_unweighted.txt", "mips_3_100.txt", 195, 1.105, 0.510),
        ("biogrid_yeast_physical_unweighted.txt", "sgd.txt", 235, 1.467, 1.077),
    ],
)
def test_the_original_clusterones_figures(
    ppi, network_of, network, reference, kept, composite, total
):
    found = ppi / "clusterone_output" / network
    scores = ms.evaluate(found, ppi / reference, network=network_of(network))
    assert scores.coverage.n_kept == kept
    assert (round(scores["composite"], 3), round(scores["total"], 3)) == (composite, total)


def test_no_predictions_score_nothing():
    assert set(ms.evaluate([], [set("ABC")], network=TRIANGLES).values()) == {0}


def test_the_reference_is_cut_down_to_the_network():
    known = {"half": "ABCxyz", "copy": "ABC", "too little": "DEFwxyz", "small": "AB"}
    scores = ms.evaluate([set("ABC")], {k: set(v) for k, v in known.items()}, network=TRIANGLES)
    assert scores["total"] == 4
    assert attrs.astuple(scores.coverage) == (4, 1, 10, 6)
    assert "6 of 10 proteins are in the network" in repr(scores)


def test_found_complexes_bring_their_network():
    found = ms.find_complexes(TRIANGLES, "cfinder", k=3)
    assert ms.evaluate(found, [set("ABCx"), set("DEF"), set("xyz")])["total"] == 4
    assert ms.evaluate(found[:1], [set("ABCx"), set("DEF"), set("xyz")])["total"] == 3


def test_a_partition_predicts_its_communities_of_three():
    partition = ms.Partition([0, 0, 0, 1, 1, 2], "ABCDEF")
    scores = ms.evaluate(partition, [set("ABCx"), set("DEF")])
    assert (scores["precision_c"], scores["recall_c"]) == (1, 0.5)


def test_names_match_in_any_case_and_as_text():
    assert ms.evaluate([set("abc")], [set("Abc")], network=TRIANGLES)["total"] == 4
    assert ms.evaluate([{1, 2, 3}], [{"1", "2", "3"}])["total"] == 4


def test_nodes_that_differ_in_case_alone_stay_apart():
    network = [*combinations("ABC", 2), *combinations("abc", 2)]
    assert ms.evaluate([set("abc")], [set("ABC")], network=network)["total"] == 0


@pytest.mark.parametrize("with_network", [True, False])
def test_two_kinds_of_identifier_are_refused_with_examples(with_network):
    symbols, accessions = [f"GENE{i}" for i in range(30)], [f"P{i:05}" for i in range(30)]
    network = list(combinations(symbols, 2)) if with_network else None
    with pytest.raises(ms.MultiscaleError, match=r"Only 1 of the 31 .*P00000.*GENE1"):
        ms.evaluate([symbols], [[*accessions, "GENE0"]], network=network)


def test_predictions_from_another_network_are_refused():
    with pytest.raises(ms.MultiscaleError, match="names in the predictions"):
        ms.evaluate([set("xyz")], [set("ABC")], network=TRIANGLES)


@pytest.mark.parametrize("reference", [[], ["ABC"], 3, [3], [[["A"]]], [set("AB")]])
def test_a_reference_that_is_none_is_refused(reference):
    with pytest.raises(ms.MultiscaleError):
        ms.evaluate([set("ABC")], reference, network=TRIANGLES)


def test_best_matches():
    scores = ms.evaluate([set("ABC"), set("XY")], {"far": set("CDE"), "near": set("ABCD")})
    assert scores.to_frame().loc["1"].tolist() == [3, "near", 4, 3, 0.75]
    assert scores.matches[1].reference is None
    assert json.loads(json.dumps(scores.to_dict()))["matches"][0]["best_match"] == "near"


def test_other_evaluators_add_scores_but_cannot_spoil_ours(register):
    @register
    @attrs.frozen
    class Rival:
        name = "rival"

        def __call__(self, predicted, reference):
            return {"count": len(predicted), "total": -1}

    @register
    @attrs.frozen
    class Broken:
        name = "broken"

        def __call__(self, predicted, reference):
            raise KeyError("oops")

    scores = ms.evaluate([set("ABC")], [set("ABC")])
    assert (scores["total"], scores["count"], scores["rival.total"]) == (4, 1, -1)
    assert scores.notes == ("The evaluator broken failed: KeyError: 'oops'",)
    with pytest.raises(KeyError):
        ms.evaluate([set("ABC")], [set("ABC")], evaluators=["broken"])


def test_a_score_named_like_a_part_of_the_report_is_kept():
    @attrs.frozen
    class Rival:
        name = "rival"

        def __call__(self, predicted, reference):
            return {"coverage": 0.5}

    scores = ms.evaluate([set("ABC")], [set("ABC")], evaluators=[Rival])
    assert scores.to_dict()["rival.coverage"] == 0.5


def test_an_evaluators_options():
    strict = ms.method("recall_precision", min_jaccard=0.9)
    scores = ms.evaluate([set("ABC")], [set("ABCD")], evaluators=[strict])
    assert (len(scores), scores["total"]) == (5, 0)


def test_a_comparisons_notes_name_their_finder_once():
    edges = [("a", "b", 900), ("b", "c", 800), ("a", "c", 700)]
    notes = ms.compare_finders(edges, [{"a", "b", "c"}], ["clusterone", "mcode"]).notes
    assert [note.split()[:2] for note in notes] == [["clusterone:", "Weights"], ["mcode", "has"]]

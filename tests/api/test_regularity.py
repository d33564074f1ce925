"""Values of one sort offer the same methods, and what a function returns has a public name."""

import inspect

import pytest

import multiscale as ms
from multiscale.kinds import RESERVED
from multiscale.options import READING_OPTIONS

NETWORK, TRUTH = ms.datasets.karate()
KNOWN = TRUTH[0].communities()
MAKERS = {
    "result": lambda: ms.detect(NETWORK, n_scales=20),
    "comparison": lambda: ms.compare(NETWORK, ["rb"], truth=TRUTH, n_scales=20),
    "complexes": lambda: ms.find_complexes(NETWORK, "mcode"),
    "finders": lambda: ms.compare_finders(NETWORK, KNOWN, ["mcode"]),
}


@pytest.mark.parametrize("name", MAKERS)
def test_every_answer_has_the_same_ways_out(name, tmp_path):
    from matplotlib.figure import Figure

    value = MAKERS[name]()
    assert isinstance(value.table(), ms.Table)
    assert len(value.to_frame())
    assert value.to_dict()
    assert value.plot(ax=Figure()).axes
    value.write_report(tmp_path / "page.html")
    assert "</html>" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "label"), [("comparison", "rb"), ("finders", "mcode")])
def test_comparisons_are_alike(name, label):
    comparison = MAKERS[name]()
    assert label in comparison
    assert "other" not in comparison
    assert list(comparison.scores()) == [label] == [comparison.records()[0]["method"]]


def test_a_reference_may_be_called_either(tmp_path):
    found, one, other = MAKERS["complexes"](), tmp_path / "a.html", tmp_path / "b.html"
    found.write_report(one, reference=KNOWN)
    ms.write_report(found, other, truth=KNOWN)
    assert all("recall_c" in page.read_text(encoding="utf-8") for page in (one, other))


def test_returned_classes_are_public():
    functions = [each for name in ms.__all__ if inspect.isfunction(each := getattr(ms, name))]
    returned = {each.__annotations__.get("return") for each in functions}
    ours = {each for each in returned if inspect.isclass(each) and "multiscale" in each.__module__}
    assert {each for each in ours if getattr(ms, each.__name__, None) is not each} == set()
    assert ms.optimize.Objective


def test_a_missing_scale_names_the_nearest():
    sweep = ms.Sweep.from_labels([[0, 1], [0, 0]], scales=[2, 0.75])
    with pytest.raises(ms.MultiscaleError, match=r"nearest is 0\.75"):
        sweep.partition_at(1.0)


def test_every_option_of_reading_is_pointed_to_read_network():
    options = inspect.signature(ms.read_network).parameters.keys() - {"path"} - RESERVED
    assert options <= set(READING_OPTIONS)
    with pytest.raises(ms.MultiscaleError, match=r"read_network\(path, sheet="):
        ms.detect(NETWORK, sheet="all")

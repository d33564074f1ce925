import numpy as np
import pytest

import multiscale as ms
from graphs import blocks
from multiscale.registry import resolve
from multiscale_methods.detectors import stability_survey

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

DETECTORS = [
    ("rb", {}, 1.0),
    ("isimb", {}, 0.9),
    *(("map", {"form": form}, 1.0) for form in ("linearized", "exact")),
    *(("stability", {"form": form}, 1.0) for form in ("normalized", "combinatorial", "directed")),
]


def three_groups(unit=1.0, last=None, directed=False):
    """Return planted groups whose edges weigh `unit`, or `last` at the last node."""
    sources, targets, _ = blocks([10] * 3, 0.9, 0.03, directed=directed)[0].edges()
    weights = np.where(np.maximum(sources, targets) == 29, last or unit, unit)
    return ms.Network.from_edges(range(30), sources, targets, weights, directed=directed)


def labels_of(name, options, scale, network):
    prepared = resolve(name, "detector", **options).prepare(network)
    return prepared.partition(scale, np.random.default_rng(0))


@pytest.mark.parametrize("unit", [1e-320, 1e308])
@pytest.mark.parametrize("detector", DETECTORS)
def test_the_unit_may_be_at_either_end_of_floating_point(detector, unit):
    found, usual = (labels_of(*detector, three_groups(each)) for each in (unit, 1.0))
    assert ms.Partition(found) == ms.Partition(usual)


@pytest.mark.parametrize("detector", DETECTORS)
def test_a_node_whose_share_of_the_weight_rounds_to_zero_disturbs_no_other(detector):
    found, usual = (
        labels_of(*detector, network)[:29]
        for network in (three_groups(1e200, last=1e-200), three_groups(last=1e-20))
    )
    assert ms.Partition(found) == ms.Partition(usual)


def test_map_follows_subnormal_arcs():
    found = labels_of("map", {}, 1.0, three_groups(last=1e-320, directed=True))
    assert ms.Partition(found[:29]) == ms.Partition(np.arange(29) // 10)


@pytest.mark.parametrize("unit", [1e-320, 1e308])
def test_mcl_takes_any_unit_and_cpm_refuses_one_beyond_its_scale(unit):
    found = ms.find_complexes(three_groups(unit), "mcl")
    assert sorted(map(sorted, found)) == np.arange(30).reshape(3, 10).tolist()
    with pytest.raises(ms.MultiscaleError, match="Rescale the weights"):
        ms.detect(three_groups(unit), "cpm", workers=1)


def test_faint_nodes_stay_within_the_arrays_of_stability(monkeypatch):
    # Uncompiled, the kernel checks its bounds.
    uncompiled = stability_survey._add_background.py_func
    monkeypatch.setattr(stability_survey, "_add_background", uncompiled)
    sources, targets, weights = three_groups().edges()
    outliers = np.arange(30, 60)
    network = ms.Network.from_edges(
        range(60), [*sources, *outliers - 30], [*targets, *outliers], [*weights, *[1e-200] * 30]
    )
    found = labels_of("stability", {}, 1.0, network)
    assert ms.Partition(found[:30]) == ms.Partition(np.arange(30) // 10)

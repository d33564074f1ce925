"""Every built-in passes the conformance checks, and each check catches its own fault."""

import itertools
import threading

import attrs
import networkx as nx
import numpy as np
import pytest

import multiscale as ms

BUILT_IN = [
    *(
        name
        for name, entry in ms.plugins().methods.items()
        if "multiscale_methods" in str(entry.cls)
    ),
    *(ms.method("stability", form=form) for form in ("combinatorial", "linearized", "directed")),
    ms.method("stability", optimizer="leidenalg"),
    ms.method("map", form="exact"),
    ms.method("map", optimizer="infomap"),
]
CALLS = itertools.count()


@pytest.mark.parametrize(
    "check", [c for each in BUILT_IN for c in ms.testing.checks(each)], ids=str
)
def test_built_in(check):
    check()


def failures(check, method):
    with pytest.raises(ms.testing.CheckError) as caught:
        check(method)
    return {line.split(":")[0].strip() for line in str(caught.value).splitlines()[1:]}


def declare(**attributes):
    return attrs.frozen(type("Faulty", (), {"name": "faulty", **attributes}))


def potts(network, scale, rng):
    return ms.method("rb").prepare(network).partition(scale, rng)


def fixed():
    return np.random.default_rng(0)


def detector(partition=potts, axis=None, quality=None, random=True, **abilities):
    def prepare(self, network):
        methods = {"partition": lambda _, scale, rng: partition(network, scale, rng)}
        if quality:
            methods["quality"] = lambda _, labels, scale: quality(network, labels, scale)
        return type("Prepared", (), methods)()

    axis = axis or ms.Axis.shrinking("gamma")
    return declare(axis=axis, abilities=ms.Abilities(random=random, **abilities), prepare=prepare)


def seeing(change):
    return lambda network, scale, rng: potts(change(network), scale, rng)


def doubled(network):
    network.adjacency.data[0] = 2
    return network


def energy(network, labels, scale):
    return -ms.method("rb").prepare(network).quality(labels, scale)


def on_main_thread_only(network, scale, rng):
    return potts(network, scale, rng) * (threading.current_thread() is threading.main_thread())


def with_weights(change):
    return seeing(lambda network: ms.Network.from_matrix(change(network.adjacency)))


def mode_by_mode(network, scale, rng):
    return 2 * potts(network, scale, rng) + network.modes


FAULTY_DETECTORS = [
    ("joins_two_modes", detector(mode_by_mode, two_mode=True)),
    ("uses_weights", detector(seeing(ms.Network.unweighted), weighted=True)),
    ("uses_direction", detector(seeing(ms.Network.undirected), directed=True)),
    ("uses_signs", detector(with_weights(abs), signed=True)),
    ("uses_signs", detector(with_weights(lambda matrix: matrix.maximum(0)), signed=True)),
    ("is_deterministic", detector(random=False)),
    ("uses_the_generator", detector(lambda network, scale, rng: potts(network, scale, fixed()))),
    ("is_repeatable", detector(lambda n, s, rng: potts(n, s, np.random.default_rng(next(CALLS))))),
    ("leaves_the_network_unchanged", detector(seeing(doubled))),
    ("runs_fine_to_coarse", detector(axis=ms.Axis.growing("gamma"))),
    ("runs_fine_to_coarse", detector(lambda network, scale, rng: potts(network, 1.0, rng))),
    ("has_a_consistent_axis", detector(axis=ms.Axis("gamma", lambda s: -np.log(s), np.exp))),
    ("labels_every_node", detector(lambda *given: potts(*given)[1:])),
    ("labels_every_node", detector(lambda *given: potts(*given) / 2)),
    ("takes_tiny_networks", detector(lambda *given: given[0].nodes[2] and potts(*given))),
    ("takes_scales_in_any_order", detector(lambda *given: np.roll(potts(*given), next(CALLS)))),
    ("scores_better_partitions_higher", detector(quality=energy)),
    ("is_thread_safe", detector(on_main_thread_only, releases_gil=True)),
    ("estimates_memory", attrs.frozen(type("Vague", (detector(),), {"memory": lambda *_: "1 GB"}))),
]


@pytest.mark.parametrize(("name", "faulty"), FAULTY_DETECTORS)
def test_a_faulty_detector_is_caught(name, faulty):
    (check,) = (check for check in ms.testing.checks(faulty) if check.name == name)
    with pytest.raises(ms.testing.CheckError):
        check()


def test_the_same_detector_without_a_fault_passes():
    honest = detector(weighted=True, directed=True, signed=True, releases_gil=True)
    passed = ms.testing.check_detector(honest)
    assert {"uses_weights", "uses_direction", "uses_signs", "is_thread_safe"} <= set(passed)
    assert "is_deterministic" not in passed


def test_every_failure_is_named_at_once():
    faulty = detector(seeing(ms.Network.unweighted), weighted=True, random=False)
    assert failures(ms.testing.check_detector, faulty) == {"uses_weights", "is_deterministic"}


def metric(function, kind="distance"):
    return declare(kind=kind, __call__=lambda self, a, b: function(a, b))


NVI = ms.method("nvi")


@pytest.mark.parametrize(
    ("name", "faulty"),
    [
        ("runs_the_declared_way", metric(NVI, "similarity")),
        ("knows_equal_partitions", metric(lambda a, b: 1 + NVI(a, b))),
        ("returns_a_number", metric(lambda a, b: NVI(a, b) if a.any() else float("nan"))),
        ("is_symmetric", metric(lambda a, b: NVI(a, b) * a.max())),
        ("ignores_how_communities_are_numbered", metric(lambda a, b: np.mean(a != b))),
        ("leaves_the_labels_unchanged", metric(lambda a, b: a.sort() or NVI(a, b))),
    ],
)
def test_a_faulty_metric_is_caught(name, faulty):
    assert name in failures(ms.testing.check_metric, faulty)


def cliques(network):
    found = nx.find_cliques(nx.from_scipy_sparse_array(network.adjacency))
    return [{network.nodes[node] for node in clique} for clique in found]


def finder(function, **abilities):
    abilities = ms.Abilities(**abilities)
    return declare(abilities=abilities, __call__=lambda self, network, rng: function(network, rng))


@pytest.mark.parametrize(
    ("name", "faulty"),
    [
        ("returns_node_names", finder(lambda network, rng: [{0, 1}])),
        ("returns_node_names", finder(lambda network, rng: [set()])),
        ("finds_dense_groups", finder(lambda network, rng: [])),
        ("uses_weights", finder(lambda network, rng: cliques(network), weighted=True)),
        ("joins_two_modes", finder(lambda network, rng: cliques(network), two_mode=True)),
        ("is_deterministic", finder(lambda network, rng: cliques(network)[rng.integers(9) :])),
        ("leaves_the_network_unchanged", finder(lambda network, rng: cliques(doubled(network)))),
    ],
)
def test_a_faulty_finder_is_caught(name, faulty):
    assert failures(ms.testing.check_finder, faulty) == {name}


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("returns_named_numbers", len),
        ("returns_named_numbers", lambda predicted: {"count": str(len(predicted))}),
        ("takes_no_predictions", lambda predicted: {"share": 1 / len(predicted)}),
        ("tells_right_from_wrong", lambda predicted: {"score": 1}),
        ("is_repeatable", lambda predicted: {"score": next(CALLS)}),
        ("leaves_the_complexes_unchanged", lambda predicted: {"n": predicted.clear() or 0}),
    ],
)
def test_a_faulty_evaluator_is_caught(name, function):
    faulty = declare(__call__=lambda self, predicted, reference: function(predicted))
    assert name in failures(ms.testing.check_evaluator, faulty)


def test_a_method_must_be_frozen_and_fit_to_pickle():
    lock = threading.Lock()

    @attrs.define
    class Count:
        name = "count"

        def __call__(self, predicted, reference):
            with lock:
                return {"count": len(predicted)}

    assert failures(ms.testing.check_evaluator, Count) == {"is_frozen", "can_be_sent_to_workers"}


def test_a_method_of_another_kind_is_refused():
    with pytest.raises(ms.MultiscaleError, match="'nmi' is a metric"):
        ms.testing.check_detector("nmi")

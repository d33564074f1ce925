"""A faulty plugin is refused by name, and an unusual but sound one works."""

import attrs
import numpy as np
import pytest

import multiscale as ms

NETWORK = ms.Network.from_edges("abcdef", [0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5])
HALVES = [0, 0, 0, 1, 1, 1]


def plugin(**members):
    return attrs.frozen(type("Mine", (), {"name": "mine", **members}))


def detector(labels=HALVES, own=None, **parts):
    prepared = type("Ready", (), {"partition": lambda *_: labels, **parts})
    return plugin(
        axis=ms.Axis.growing("t"),
        abilities=ms.Abilities(),
        **{"prepare": lambda *_: prepared(), **(own or {})},
    )


def sweep(method):
    return ms.sweep(NETWORK, method, scales=[1, 2], workers=1)


@pytest.mark.parametrize(
    "labels",
    [
        [0, 0, 0, 1, 1, np.nan],
        [0, 0, 0, 1, 1, np.inf],
        [0, 0, 0, 1, 1, 0.5],
        [0, 0, 0, 1, 1, None],
        None,
        [0, 1],
        [[0, 1, 2, 3], [4, 5]],
        [{node} for node in range(6)],
        dict(enumerate(HALVES)),
    ],
)
def test_wrong_labels_name_the_detector(labels):
    with pytest.raises(ms.MultiscaleError, match=r"'mine' must return one label.*`partition`"):
        sweep(detector(labels))
    with pytest.raises(ms.MultiscaleError, match=r"'mine' must return one label.*`improve`"):
        sweep(detector(improve=lambda *_: labels))


@pytest.mark.parametrize("kind", [float, bool, np.uint8, str, object])
def test_whole_labels_of_any_type_are_taken(kind):
    assert sweep(detector(np.array(HALVES).astype(kind))).partitions[0].labels.tolist() == HALVES


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(
            ({slip: lambda *_: HALVES}, f"`{slip}`.*Did you mean `improve`")
            for slip in ("imporve", "improv", "improves", "inprove", "Improve", "mprove")
        ),
        ({"qualty": lambda *_: 1}, "Did you mean `quality`"),
        ({"strat": 2.0}, "Did you mean `start`"),
        ({"start": "two"}, "must be a number"),
        ({"offers": ["improve"], "refine": lambda *_: HALVES}, "offers `improve`"),
        ({"own": {"offers": ["memory"]}}, "offers `memory`"),
        ({"offers": ["imporve"]}, "Did you mean 'improve'"),
        ({"quality": lambda *_: None}, "a number for each scale"),
        ({"qualities": lambda *_: 1.0}, "a number for each scale"),
        ({"own": {"memroy": lambda *_: 1}}, "Did you mean `memory`"),
        ({"own": {"memory": lambda *_: None}}, "a pair of numbers"),
        ({"own": {"prepare": lambda *_: None}}, "an object with `partition`"),
    ],
)
def test_a_faulty_optional_part_names_the_detector(arguments, message):
    with pytest.raises(ms.MultiscaleError, match=f"'mine'.*{message}"):
        sweep(detector(**arguments))


def test_helpers_with_similar_names_are_left_alone():
    helpers = {"_improve": len, "improved": True, "starts": [0], "state": 3, "smart": True}
    assert len(sweep(detector(own={"operators": len}, **helpers))) == 2


@pytest.mark.parametrize("answer", [None, 3, [None], ["ab"], [[["a"]]], {"a": 1}])
def test_a_wrong_answer_names_the_finder(answer):
    finder = plugin(abilities=ms.Abilities(), __call__=lambda *_: answer)
    with pytest.raises(ms.MultiscaleError, match="'mine' must return a list of sets"):
        ms.find_complexes(NETWORK, finder)


@pytest.mark.parametrize("answer", [None, np.nan, "1", np.ones(2)])
def test_a_wrong_answer_names_the_metric(answer):
    metric = plugin(kind="distance", __call__=lambda *_: answer)
    with pytest.raises(ms.MultiscaleError, match="'mine' must return a number"):
        ms.score(HALVES, HALVES, metric)
    with pytest.raises(ms.MultiscaleError, match="'mine' must return a number"):
        ms.select(ms.Sweep.from_labels([range(6), HALVES, [0] * 6]), metric=metric)


@pytest.mark.parametrize("answer", [None, 0.5, {"score": None}])
def test_a_wrong_answer_names_the_evaluator(answer):
    with pytest.raises(ms.MultiscaleError, match="'mine' must return a mapping"):
        ms.evaluate([{*"abc"}], [{*"abc"}], evaluators=[plugin(__call__=lambda *_: answer)])


@pytest.mark.parametrize(
    ("cls", "message"),
    [
        (plugin(), "no contract"),
        (
            plugin(__call__=lambda self, network, rng: [network.nodes]),
            "finder it needs `abilities`",
        ),
        (plugin(__call__=lambda self, a, b: 1.0), "metric it needs `kind`"),
        (plugin(prepare=len, abilities=ms.Abilities()), "detector it needs `axis`"),
        (plugin(__call__=len, kind="distance", abilities=ms.Abilities()), "metric and finder"),
        (detector(own={"__call__": len}), "detector and finder"),
    ],
)
def test_a_class_must_fit_exactly_one_contract(cls, message):
    with pytest.raises(ms.MultiscaleError, match=f"Mine fits.*{message}"):
        ms.register(cls)
    assert "mine" not in ms.plugins().methods

"""The checks of an evaluator."""

from collections.abc import Mapping
from typing import Any

from multiscale.testing.common import CheckFunction, require, require_number

REFERENCE = tuple(map(frozenset, ["abcd", "cdefg", "hij", "klmnop"]))
PREDICTED = tuple(map(frozenset, ["abc", "defgh", "klmnop", "xyz", "ijk"]))
UNRELATED = tuple(map(frozenset, ["uvw", "xyz"]))


def checks_for(evaluator: Any) -> list[CheckFunction]:
    """Return the checks of an evaluator."""
    return [
        returns_named_numbers,
        takes_no_predictions,
        tells_right_from_wrong,
        is_repeatable,
        leaves_the_complexes_unchanged,
    ]


def returns_named_numbers(evaluator: Any) -> None:
    names = {frozenset(_scores(evaluator, each)) for each in (PREDICTED, REFERENCE, UNRELATED)}
    require(len(names) == 1, "the names of its scores depend on the predictions")


def takes_no_predictions(evaluator: Any) -> None:
    same = _scores(evaluator, ()).keys() == _scores(evaluator, PREDICTED).keys()
    require(same, "without predictions its scores have other names")


def tells_right_from_wrong(evaluator: Any) -> None:
    differ = _scores(evaluator, REFERENCE) != _scores(evaluator, UNRELATED)
    require(differ, "perfect predictions and unrelated ones get the same scores")


def is_repeatable(evaluator: Any) -> None:
    same = _scores(evaluator, PREDICTED) == _scores(evaluator, PREDICTED)
    require(same, "the same complexes got two different scores")


def leaves_the_complexes_unchanged(evaluator: Any) -> None:
    predicted, reference = list(PREDICTED), list(REFERENCE)
    evaluator(predicted, reference)
    require((*predicted, *reference) == PREDICTED + REFERENCE, "it changed the lists it was given")


def _scores(evaluator: Any, predicted: tuple[frozenset[str], ...]) -> dict[str, float]:
    scores = evaluator(list(predicted), list(REFERENCE))
    named = isinstance(scores, Mapping) and scores and all(isinstance(key, str) for key in scores)
    require(named, f"it must return a mapping from names to scores, not {scores!r}")
    for name, value in scores.items():
        require_number(value, f"the score {name!r}")
    return dict(scores)

"""Checks that hold a method to its contract, and to the abilities that it declares."""

from collections.abc import Callable
from typing import Any

import attrs

from multiscale import registry
from multiscale.errors import MultiscaleError
from multiscale.kinds import Kind, kind_of
from multiscale.options import label_of
from multiscale.testing import detectors, evaluators, finders, metrics
from multiscale.testing.common import CheckError, can_be_sent_to_workers, is_frozen

__all__ = [
    "Check",
    "CheckError",
    "check_detector",
    "check_evaluator",
    "check_finder",
    "check_metric",
    "checks",
]

CHECKS_BY_KIND = {
    "detector": detectors.checks_for,
    "metric": metrics.checks_for,
    "finder": finders.checks_for,
    "evaluator": evaluators.checks_for,
}


@attrs.frozen(repr=False)
class Check:
    """One check of one method. Call it to run it."""

    method: Any
    function: Callable[[Any], None]

    @property
    def name(self) -> str:
        """What is checked."""
        return self.function.__name__

    def __call__(self) -> None:
        try:
            self.function(self.method)
        except MultiscaleError as error:
            raise CheckError(str(error)) from error

    def __repr__(self) -> str:
        return f"{label_of(self.method)}-{self.name}"


def checks(method: object, /, **options: Any) -> list[Check]:
    """Return the checks that apply to a method of any kind, without running them.

    They suit ``@pytest.mark.parametrize("check", checks(MyMethod), ids=str)``.

    Parameters
    ----------
    method
        A name, a class or an instance.
    **options
        The method's own options.

    Examples
    --------
    >>> checks("nmi")[0]
    nmi-is_frozen
    """
    found = registry.method(method) if isinstance(method, str) else method
    return _checks(found, kind_of(found), options)


def check_detector(detector: object, /, **options: Any) -> list[str]:
    """Run every check that applies to a detector, on networks of up to 48 nodes.

    Parameters
    ----------
    detector
        A name, a class or an instance.
    **options
        The detector's own options.

    Returns
    -------
    list of str
        The names of the checks, all of which passed.

    Raises
    ------
    CheckError
        It names every check that failed, and why.

    Examples
    --------
    >>> "uses_weights" in check_detector("rb")
    True
    """
    return _run(_checks(detector, "detector", options))


def check_metric(metric: object, /, **options: Any) -> list[str]:
    """Run every check of a metric, as `check_detector` does.

    Examples
    --------
    >>> "is_symmetric" in check_metric("nvi")
    True
    """
    return _run(_checks(metric, "metric", options))


def check_finder(finder: object, /, **options: Any) -> list[str]:
    """Run every check that applies to a complex finder, as `check_detector` does.

    Examples
    --------
    >>> "returns_node_names" in check_finder("cfinder", k=3)
    True
    """
    return _run(_checks(finder, "finder", options))


def check_evaluator(evaluator: object, /, **options: Any) -> list[str]:
    """Run every check of an evaluator, as `check_detector` does.

    Examples
    --------
    >>> "takes_no_predictions" in check_evaluator("composite")
    True
    """
    return _run(_checks(evaluator, "evaluator", options))


def _checks(spec: object, kind: Kind, options: dict[str, Any]) -> list[Check]:
    method: Any = registry.resolve(spec, kind, **options)
    functions = [is_frozen, can_be_sent_to_workers, *CHECKS_BY_KIND[kind](method)]
    return [Check(method, function) for function in functions]


def _run(selected: list[Check]) -> list[str]:
    failures: dict[str, Exception] = {}
    for check in selected:
        try:
            check()
        except Exception as error:
            failures[check.name] = error
    if not failures:
        return [check.name for check in selected]
    lines = [f"{label_of(selected[0].method)} failed {len(failures)} of {len(selected)} checks:"]
    for name, failure in failures.items():
        crash = "" if isinstance(failure, CheckError) else f"it raised {type(failure).__name__}: "
        lines.append(f"  {name}: {crash}{failure}")
    raise CheckError("\n".join(lines)) from next(iter(failures.values()))

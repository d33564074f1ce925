"""Which contract a class keeps. It must keep exactly one."""

import inspect
from collections.abc import Mapping
from typing import Any, Literal, get_args

import attrs

from multiscale.contracts import Abilities, Axis
from multiscale.errors import MultiscaleError
from multiscale.options import options_of
from multiscale.parts import DETECTOR_PARTS, FINDER_PARTS, parts_of

Kind = Literal["detector", "metric", "finder", "evaluator"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# An evaluator declares nothing, so a class is never one by what it has.
DECLARED_KINDS = KINDS[:3]
# Options may be given beside the engine's own keywords, so they cannot share a name with one.
RESERVED = frozenset({
    "significance",
    "graph", "method", "scales", "n_scales", "tries", "seed", "workers", "weight", "directed",
    "two_mode", "executor", "checkpoint", "progress", "rule", "metric", "truth", "fdr",
})  # fmt: skip


def kind_of(spec: object) -> Kind:
    """Return the kind of a method or of its class, or say what it lacks to be of any."""
    cls = spec if isinstance(spec, type) else type(spec)
    method = _with_defaults(cls, "method")
    if declared := _declared(method):
        return declared[0]
    if not _lacking(method, "evaluator") and _evaluates(method):
        return "evaluator"
    needs = [f"as a {kind} it needs {_lacking(method, kind)}" for kind in DECLARED_KINDS]
    needs.append("as an evaluator it needs `__call__(predicted, reference)` to return named scores")
    raise MultiscaleError(f"{cls.__name__} fits no contract: {'; '.join(needs)}.")


def check_contract(cls: Any, kind: Kind) -> None:
    """Raise an error that says why a class is not a method of this kind."""
    method = _with_defaults(cls, kind)
    if lacking := _lacking(method, kind):
        raise MultiscaleError(f"{cls.__name__} is not a valid {kind}: it needs {lacking}")
    if others := [other for other in _declared(method) if other != kind]:
        raise MultiscaleError(
            f"{cls.__name__} fits two contracts, {kind} and {others[0]}: write a class for each"
        )
    parts_of(method, {"detector": DETECTOR_PARTS, "finder": FINDER_PARTS}.get(kind, ()))


def _with_defaults(cls: Any, noun: str) -> Any:
    """Return an instance of a class that has what every method needs."""
    title = f"{getattr(cls, '__name__', cls)} is not a valid {noun}"
    if not (isinstance(cls, type) and attrs.has(cls)):
        raise MultiscaleError(f"{title}: give a name, or a frozen attrs class")
    if not isinstance(getattr(cls, "name", None), str):
        raise MultiscaleError(
            f"{title}: it needs a class attribute, as in `name: ClassVar[str] = 'mine'`"
        )
    for field in attrs.fields(cls):
        if field.name in RESERVED:
            raise MultiscaleError(f"{title}: the option name {field.name!r} is reserved")
        if field.init and field.default is attrs.NOTHING:
            raise MultiscaleError(f"{title}: the option {field.name!r} needs a default")
    options_of(cls)
    return cls()


def _declared(method: Any) -> list[Kind]:
    return [kind for kind in DECLARED_KINDS if not _lacking(method, kind)]


def _lacking(method: Any, kind: Kind) -> str | None:
    if kind == "detector" and not hasattr(method, "prepare"):
        return "a method `prepare(network)`"
    if kind == "detector" and not isinstance(getattr(method, "axis", None), Axis):
        return "`axis`, a multiscale.Axis"
    if kind != "detector" and not callable(method):
        return "a method `__call__`"
    if kind == "metric" and getattr(method, "kind", None) not in ("distance", "similarity"):
        return '`kind`, "distance" or "similarity"'
    declared = getattr(method, "abilities", None)
    if kind in ("detector", "finder") and not isinstance(declared, Abilities):
        return "`abilities`, a multiscale.Abilities"
    return None


def _evaluates(method: Any) -> bool:
    """Whether a callable names its parameters as an evaluator does, or else answers as one."""
    if list(inspect.signature(method).parameters)[:2] == ["predicted", "reference"]:
        return True
    groups = (frozenset("abc"), frozenset("def"))
    try:
        return isinstance(method(groups, groups), Mapping)
    except LookupError:  # it looked these made-up names up, as only an evaluator would
        return True
    except Exception:
        return False

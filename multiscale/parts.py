"""The optional parts of a method. One that is declared must be there, and none may be misspelt."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

from multiscale.errors import MultiscaleError, unknown

DETECTOR_PARTS = ("memory", "operations")
PREPARED_PARTS = ("improve", "quality", "qualities", "start")
FINDER_PARTS = ("notes",)


def parts_of(method: Any, names: Sequence[str], holder: object = None) -> dict[str, Any]:
    """Return those of the named parts that a method has, itself or on what it prepared."""
    holder = method if holder is None else holder
    title = f"The method {method.name!r}"
    offers = getattr(holder, "offers", ())
    declared = {offers} if isinstance(offers, str) else set(offers)
    if strange := declared - set(names):
        raise unknown(f"optional part of {method.name!r}:", min(strange), names)
    found = {}
    for name in names:
        part = getattr(holder, name, None)
        if _can_be(name, part):
            found[name] = part
        elif part is not None:
            wanted = "a number" if name == "start" else "a method"
            raise MultiscaleError(
                f"{title} has `{name}`, which must be {wanted}, not {part!r:.60}."
            )
        elif name in declared:
            raise MultiscaleError(
                f"{title} offers `{name}`, which {type(holder).__name__} lacks. "
                "Add it, or check its spelling."
            )
        elif slip := _misspelling(name, holder):
            raise MultiscaleError(
                f"{title} has `{slip}`, which would never be used. Did you mean `{name}`? "
                "If not, start its name with an underscore."
            )
    return found


def _can_be(name: str, part: object) -> bool:
    if name == "start":
        return isinstance(part, Real) and not isinstance(part, bool)
    return callable(part)


def _misspelling(name: str, holder: object) -> str | None:
    near = (each for each in dir(holder) if each[0] != "_" and _one_slip(each.lower(), name))
    return next((each for each in near if _can_be(name, getattr(holder, each, None))), None)


def _one_slip(a: str, b: str) -> bool:
    """Whether two words differ by at most one letter, or by two that changed places."""
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:]

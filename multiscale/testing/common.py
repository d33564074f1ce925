"""What the checks of every kind of method share."""

import math
import numbers
import pickle
from collections.abc import Callable
from typing import Any, TypeAlias

import attrs

CheckFunction: TypeAlias = Callable[[Any], None]


class CheckError(AssertionError):
    """A method breaks its contract."""


def require(holds: object, fault: str) -> None:
    """Fail the running check unless something holds."""
    if not holds:
        raise CheckError(fault)


def require_number(value: object, what: str) -> None:
    """Fail the running check unless a value is a finite number."""
    finite = isinstance(value, numbers.Real) and math.isfinite(value)
    require(finite, f"{what} must be a finite number, but is {value!r}")


def is_frozen(method: Any) -> None:
    """Options cannot change once a result has recorded them."""
    try:
        attrs.evolve(method).name = method.name
    except AttributeError as error:
        if isinstance(error, attrs.exceptions.FrozenError):
            return
    raise CheckError("its options can be changed; decorate the class with @attrs.frozen")


def can_be_sent_to_workers(method: Any) -> None:
    """Other processes get the method pickled, by value if it was defined in a notebook."""
    from loky.backend.reduction import dumps

    pickle.loads(dumps(method))

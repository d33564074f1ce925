"""The errors that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class MultiscaleError(ValueError):
    """Base of every error that bad input raises. Its message names the cause and the cure."""


class UnsuitedError(MultiscaleError):
    """One method cannot take this network, for its kind or its size, though another might."""


def unknown(
    what: str, name: object, known: Iterable[str], also: Iterable[str] = ()
) -> MultiscaleError:
    """Return the error for a name that is not among `known`, with the nearest matches.

    The names in `also` are suggested if very near, but not listed.
    """
    choices = sorted(known)
    spelled = {choice.lower(): choice for choice in choices}
    near = [spelled[each] for each in get_close_matches(str(name).lower(), spelled, cutoff=0.5)]
    near += get_close_matches(str(name).lower(), sorted(also), n=1, cutoff=0.75)
    hint = f" Did you mean {' or '.join(map(repr, near))}?" if near else ""
    available = f"Available: {', '.join(choices)}." if choices else "There are none."
    return MultiscaleError(f"Unknown {what} {name!r}.{hint} {available}")

"""Small turns of phrase."""

from collections.abc import Iterable, Mapping


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return "1 node" or "2,000 nodes". By default the plural adds an s."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str]) -> str:
    """Join items as in a sentence.

    Examples
    --------
    >>> listed(["16", "4", "2"]), listed(["9,000", "800", "70"])
    ('16, 4 and 2', '9,000; 800 and 70')
    """
    *most, last = items
    separator = "; " if any("," in item for item in (*most, last)) else ", "
    return f"{separator.join(most)} and {last}" if most else last


def spanning(first: str, last: str) -> str:
    """Return "3 to 8", or "3" where both ends are alike."""
    return first if first == last else f"{first} to {last}"


def leaders(values: Mapping[str, float], digits: int) -> list[str]:
    """Return the names of the greatest value. Values that print alike are tied.

    Examples
    --------
    >>> leaders({"a": 0.901, "b": 0.5, "c": 0.904}, digits=2)
    ['a', 'c']
    """
    top = round(max(values.values(), default=0), digits)
    return [name for name, value in values.items() if round(value, digits) == top]

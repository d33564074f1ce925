"""Small turns of phrase."""

from collections.abc import Iterable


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

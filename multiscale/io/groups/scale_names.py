"""The scale that ends a column's name, as in leiden_0.5, res_0_5, res0p5, 0,5 or gamma_1e-3."""

import re
from collections import Counter
from collections.abc import Sequence

CLUSTERING = re.compile(r"(?i)leiden|louvain|(^|[\W_])res(olution)?[\W_]?\d")
NUMBER = re.compile(r"\d+([.,p]\d+)?(e[-+]?\d+)?$")
WITH_UNDERSCORE = re.compile(r"(\d+)_\d+$")


def split_names(names: Sequence[str]) -> list[tuple[str, str] | None]:
    """Return each name's stem and the number that ends it, or None where there is no number.

    Examples
    --------
    >>> split_names(["res_0_5", "res_1_5", "k15_0.5", "k15_1", "cell"])
    [('res_', '0_5'), ('res_', '1_5'), ('k15_', '0.5'), ('k15_', '1'), None]
    """
    readings = [_readings(name) for name in names]
    stems = Counter(stem for options in readings for stem, _ in options)
    return [max(options, key=lambda pair: stems[pair[0]], default=None) for options in readings]


def scales_of(names: Sequence[str]) -> list[float] | None:
    """Return the number that ends each name, unless the numbers only count the columns."""
    numbers = [split[1] for split in split_names(names) if split]
    is_clustering = all(map(CLUSTERING.search, names))
    # leiden_05 and leiden_15 have lost their points.
    if is_clustering and "".join(numbers).isdigit() and any(re.match(r"0\d", n) for n in numbers):
        numbers = [f"{number[0]}.{number[1:]}" for number in numbers]
    scales = [float(re.sub("[_,p]", ".", number)) for number in numbers]
    if len({*scales}) < len(names):
        return None
    counts = any(sorted(scales) == [*range(start, start + len(names))] for start in (0, 1))
    return None if counts and not is_clustering else scales


def _readings(name: str) -> list[tuple[str, str]]:
    """Return the ways to split a name, the likelier first: an underscore may be a decimal mark."""
    plain, joined = NUMBER.search(name), WITH_UNDERSCORE.search(name)
    matches = [joined, plain] if joined and len(joined[1]) == 1 else [plain, joined]
    return [(name[: match.start()], match[0]) for match in matches if match]

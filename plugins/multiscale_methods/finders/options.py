"""The options that several finders share."""

from attrs.validators import ge, gt, le, lt, optional

import multiscale as ms

SHARE = [ge(0), le(1)]
FINITE = lt(float("inf"))


def min_size_option(default: int) -> int:
    return ms.option(default=default, help="The fewest members of a complex.", validator=ge(1))


def max_cliques_option() -> int:
    return ms.option(
        default=500_000,
        help="Refuse a network that has more maximal cliques than this.",
        validator=[ge(1), lt(2**31)],
    )


def weight_unit_option() -> float | None:
    return ms.option(
        default=None,
        help="The weight that means full confidence. By default it is read off the weights.",
        validator=optional([gt(0), FINITE]),
    )

"""How the nodes of a two-mode network are named, where the modes share names."""

from collections.abc import Hashable, Sequence

from multiscale.model.arrays import Integers

MODE_NAMES = ("first", "second")


class NameInMode(tuple[str, Hashable]):
    """The pair ``("user", 1)``, which is written as ``user:1`` wherever a node becomes text."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{self[0]}:{self[1]}"


def nodes_of_modes(
    names: Sequence[Hashable], modes: Integers, mode_names: tuple[str, str] = MODE_NAMES
) -> Sequence[Hashable]:
    """Return the nodes of a two-mode network: the names, each with its mode's if any collide."""
    if len(set(names)) == len(names):
        return names
    pairs = zip(modes.tolist(), names, strict=True)
    return [NameInMode((mode_names[mode], name)) for mode, name in pairs]

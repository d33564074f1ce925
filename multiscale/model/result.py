"""What selection makes of a sweep: its levels, and how they relate."""

import os
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from multiscale.model.arrays import Floats
from multiscale.model.community import Communities
from multiscale.model.contingency import Contingency
from multiscale.model.level import Candidate, Level
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.sweep import SAME_ARRAY, Sweep
from multiscale.model.tables import Table, Tabular, cell
from multiscale.model.verdicts import AT_EDGE, BEST_BECAUSE, level_notes, summary_of, why_no_level
from multiscale.version import __version__

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("communities", "largest", "scale", "scale range", "robustness", "persistence", "p-value")


@attrs.frozen
class Link:
    """The nodes that a community shares with one of the next coarser level.

    Attributes
    ----------
    level
        The index in `levels` of the finer level.
    child, parent
        The communities' labels, in the finer and in the coarser level.
    shared, overlap
        How many nodes are in both, and what share of the child they are.
    """

    level: int
    child: int
    parent: int
    shared: int
    overlap: float

    @property
    def level_number(self) -> int:
        """The finer level as tables, pictures and files number it, from 1."""
        return self.level + 1


@attrs.frozen(kw_only=True, repr=False)
class Result(Tabular):
    """The levels of a network, with the sweep and the candidates that they were chosen from.

    Attributes
    ----------
    levels
        The significant levels, fine to coarse; may be empty.
    best
        The level to use, chosen without labels; None if there is no level.
    candidates
        Every peak, fine to coarse, with why it was kept or dropped. The kept ones are `Level`s.
    rule, metric, seed, significance
        How the levels were selected.
    best_number
        Which level is `best`, counted from 1 as in tables.
    robustness_curve
        The robustness at each scale of the sweep; None under the paper's rule.
    f_curve
        Under ``rule="paper"``, the paper's F for 2, 3, ... clusters of partitions.
    notes
        What the user should know about the selection.
    version
        The version of the package that selected the levels.

    Examples
    --------
    >>> import multiscale as ms
    >>> result = ms.detect(ms.datasets.h_network().network)
    >>> [level.n_communities for level in result.levels]
    [16, 4]
    >>> result.to_frame().columns.tolist()
    ['best', 'level_1', 'confidence_1', 'level_2', 'confidence_2']
    """

    sweep: Sweep
    candidates: tuple[Candidate, ...]
    rule: str
    metric: str
    seed: int
    significance: float | None = None
    best_number: int | None = None
    robustness_curve: Floats | None = attrs.field(default=None, eq=SAME_ARRAY)
    f_curve: Floats | None = attrs.field(default=None, eq=SAME_ARRAY)
    seconds: float = attrs.field(default=0.0, eq=False)
    notes: tuple[str, ...] = ()
    version: str = __version__

    def __attrs_post_init__(self) -> None:
        ours = tuple(attrs.evolve(each, network=self.network) for each in self.candidates)
        object.__setattr__(self, "candidates", ours)

    @property
    def levels(self) -> list[Level]:
        """The significant levels, fine to coarse."""
        return [candidate for candidate in self.candidates if isinstance(candidate, Level)]

    @property
    def best(self) -> Level | None:
        """The level to use: the one that best combines lasting long with holding its edges."""
        return None if self.best_number is None else self.levels[self.best_number - 1]

    @cached_property
    def communities(self) -> Communities:
        """The tree of the communities that last, from any scale. It is made on first use."""
        from multiscale.communities.lasting import lasting_communities

        return lasting_communities(self)

    @property
    def network(self) -> Network | None:
        """The network; None for labels imported without one."""
        return self.sweep.network

    @property
    def nodes(self) -> Sequence[Hashable]:
        """The names of the nodes."""
        return self.sweep.nodes

    @property
    def components(self) -> Partition | None:
        """The connected components. Where they are the structure, they are a level too."""
        return None if self.network is None else Partition(self.network.components, self.nodes)

    def links(self) -> list[Link]:
        """Return the links between neighbouring levels. A child's main parent comes first."""
        links = []
        for index, (fine, coarse) in enumerate(pairwise(self.levels)):
            table = Contingency.between(fine.partition.labels, coarse.partition.labels)
            for at in np.lexsort((-table.counts, table.rows)):
                child, parent = int(table.rows[at]), int(table.columns[at])
                shared = int(table.counts[at])
                overlap = shared / int(table.row_sums[child])
                links.append(Link(index, child, parent, shared, overlap))
        return links

    def to_frame(self) -> "pd.DataFrame":
        """Return one row per node, indexed by name, with its community and confidence per level.

        The columns are ``best``, the community in the level to use, and then ``level_1``,
        ``confidence_1``, ``level_2`` and so on, fine to coarse.
        A disconnected network also has ``component``, and a two-mode one ``mode``.
        """
        import pandas as pd

        columns: dict[str, object] = {"best": self.best.partition.labels} if self.best else {}
        for number, level in enumerate(self.levels, 1):
            columns[f"level_{number}"] = level.partition.labels
            columns[f"confidence_{number}"] = level.confidence
        if (components := self.components) is not None and components.n_communities > 1:
            columns["component"] = components.labels
        columns |= self.sweep.network_or_nodes.mode_column()
        index = pd.Index(list(self.nodes), dtype=object, name="node", tupleize_cols=False)
        return pd.DataFrame(columns, index=index)

    def summary(self) -> str:
        """Say in a sentence what was found."""
        return summary_of(self, self.sweep.method)

    def advice(self) -> str:
        """Say in plain words which level to use and why, or why there is none and what to try."""
        if not self.levels:
            return why_no_level(self)
        if self.best is None:
            return "This result was saved without a recommended level. Select again for one."
        why = "no level lasts longer" if self.rule == "paper" else BEST_BECAUSE
        why = "it is the only level" if len(self.levels) == 1 else why
        return f"Use level {self.best_number}, with {self.best.n_communities:,} communities: {why}."

    def table(self, *, candidates: bool = False) -> Table:
        """Return the table of levels, or of all candidates with the verdict on each."""
        above = [f"Network: {self.network.summary()}"] if self.network else []
        above.append(self.summary())
        shown = self.candidates if candidates else self.levels
        below = [] if self.levels else [self.advice()]
        below += [*self.sweep.notes, *self.notes, *level_notes(self)]
        if any(each.at_edge for each in shown):
            below.append(AT_EDGE)
        columns = [name.replace("scale", self.sweep.parameter) for name in COLUMNS]
        if candidates:
            rows = [(*_cells(each), each.reason) for each in shown]
            return Table([*columns, "verdict"], rows, above, below)
        numbered = [
            (f"{number} (best)" if number == self.best_number else number, *_cells(each))
            for number, each in enumerate(shown, 1)
        ]
        return Table(["level", *columns], numbered, above, below)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write everything to one file that `multiscale.load` opens; ``.msr`` by convention."""
        from multiscale.io.results.saved import save

        save(self, path)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the levels for another tool, as .csv, .tsv, .xlsx, .gmt, .graphml or .json."""
        from multiscale.io.results.export import export_result

        export_result(self, path)

    def plot(self, *, truth: Any = None, ax: Any = None) -> Any:
        """Draw the main pictures and return their figure; see `multiscale.plot.overview`."""
        from multiscale.plot import overview

        return overview(self, truth=truth, ax=ax)

    def write_report(self, path: str | os.PathLike[str], *, truth: Any = None) -> None:
        """Write one HTML page about the levels; see `multiscale.write_report`."""
        from multiscale.report.writing import write_report

        write_report(self, path, truth=truth)

    def to_dict(self) -> dict[str, Any]:
        """Return the settings, levels, candidates and links as plain JSON data."""
        from multiscale.io.results.export import result_to_json

        return result_to_json(self)

    def annotate(self, adata: Any, *, key: str = "multiscale") -> None:
        """Write the result into an AnnData, matching cells by name.

        ``obs[key]`` is the best level, if there is one. The other columns of `to_frame` become
        ``{key}_level_1`` and so on, and ``{key}_community`` is the smallest of `communities` that
        holds each cell. Cells outside the result get NaN. ``uns[key]`` holds the settings, the
        levels and the communities. What an earlier call wrote under this key is replaced.

        With two modes, the first is matched to ``obs`` and the second to ``var``.
        """
        from multiscale.levels.annotating import annotate

        annotate(self, adata, key=key)


def measure_cells(candidate: Candidate) -> dict[str, str | None]:
    """Return a candidate's robustness, persistence and p-value as tables print them."""
    return {
        "robustness": None if candidate.robustness is None else f"{candidate.robustness:.2f}",
        "persistence": f"{candidate.persistence:.2f}{'+' if candidate.at_edge else ''}",
        "p_value": None if candidate.p_value is None else f"{candidate.p_value:.1g}",
    }


def _cells(candidate: Candidate) -> tuple[object, ...]:
    """Return a candidate's entries under `COLUMNS`."""
    return (
        candidate.n_communities,
        int(candidate.partition.sizes[0]),
        candidate.scale,
        " to ".join(map(cell, candidate.scale_range)),
        *measure_cells(candidate).values(),
    )

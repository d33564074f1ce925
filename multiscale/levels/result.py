"""The result of a selection as users hold it: printable, and ready to save or export."""

import os
from typing import Any, TypeVar

import attrs

from multiscale.levels.importing import Sweep
from multiscale.model.network import counted
from multiscale.model.result import Candidate, ResultData
from multiscale.model.tables import Table, Tabular, cell

Value = TypeVar("Value")
COLUMNS = ("communities", "largest", "scale", "scale range", "persistence", "p-value")


@attrs.frozen(kw_only=True, repr=False)
class Result(Tabular, ResultData):
    """The levels of a network, with the sweep and the candidates that they were chosen from.

    Examples
    --------
    >>> import multiscale as ms
    >>> result = ms.detect(ms.datasets.h_network().network)
    >>> [level.n_communities for level in result.levels]
    [16, 4]
    >>> result.to_frame().columns.tolist()
    ['level_1', 'confidence_1', 'level_2', 'confidence_2']
    """

    @classmethod
    def of(cls, data: ResultData) -> "Result":
        """Give plain result data the methods of this class."""
        return promote(cls, attrs.evolve(data, sweep=promote(Sweep, data.sweep)))

    def summary(self) -> str:
        """Say in a sentence what was found."""
        if not self.levels:
            return f"{self.sweep.method}: no significant scale was found."
        kind = "significant" if self.levels[0].p_value is not None else "persistent"
        counts = ", ".join(f"{level.n_communities:,}" for level in self.levels)
        found = counted(len(self.levels), f"{kind} level")
        return f"{self.sweep.method}: {found}, with {counts} communities."

    def table(self, *, candidates: bool = False) -> Table:
        """Return the table of levels, or of all candidates with the verdict on each."""
        above = [f"Network: {self.network.summary()}"] if self.network else []
        above.append(self.summary())
        shown = self.candidates if candidates else self.levels
        below = [*self.sweep.notes, *self.notes]
        if any(each.at_edge for each in shown):
            below.append("+ reaches the end of the sweep, and may last longer.")
        if not candidates:
            below += self._sharpenings()
        if self.network and self.network.n_components > 1:
            below.append(
                "The connected components are the root of the hierarchy, not a level. "
                "Tables of nodes give them as `component`."
            )
        columns = [name.replace("scale", self.sweep.parameter) for name in COLUMNS]
        if candidates:
            rows = [(*candidate_cells(each), each.reason) for each in shown]
            return Table([*columns, "verdict"], rows, above, below)
        numbered = [(number, *candidate_cells(each)) for number, each in enumerate(shown, 1)]
        return Table(["level", *columns], numbered, above, below)

    def _sharpenings(self) -> list[str]:
        return [
            f"Level {number} was sharpened from the {own.n_communities:,} communities "
            f"that {self.sweep.method} finds at that {self.sweep.parameter}."
            for number, level in enumerate(self.levels, 1)
            if level.partition != (own := self.sweep.partition_at(level.scale))
        ]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write everything to one file that `multiscale.load` opens; ``.msr`` by convention."""
        from multiscale.io.output import check_saved_path
        from multiscale.io.results.saved import save_result

        check_saved_path(path)
        save_result(self, path)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the levels for another tool, as .csv, .tsv, .xlsx, .gmt, .graphml or .json."""
        from multiscale.io.results.export import export_result

        export_result(self, path)

    def plot(self, *, truth: Any = None, ax: Any = None) -> Any:
        """Draw the main pictures and return their figure; see `multiscale.plot.overview`."""
        from multiscale.plot import overview

        return overview(self, truth=truth, ax=ax)

    def to_dict(self) -> dict[str, Any]:
        """Return the settings, levels, candidates and links as plain JSON data."""
        from multiscale.io.results.export import result_to_json

        return result_to_json(self)

    def annotate(self, adata: Any, *, key: str = "multiscale") -> None:
        """Add each level's communities and confidence to ``adata.obs``, matched by cell name."""
        from multiscale.io.results.annotating import annotate

        annotate(self, adata, key=key)


def load(path: str | os.PathLike[str]) -> Result:
    """Open a result that `Result.save` wrote, in this release or an earlier one.

    Parameters
    ----------
    path
        The saved file.

    Examples
    --------
    >>> import tempfile
    >>> import multiscale as ms
    >>> result = ms.detect(ms.datasets.karate().network)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     result.save(f"{folder}/karate.msr")
    ...     load(f"{folder}/karate.msr") == result
    True
    """
    from multiscale.io.results.saved import load_result

    return Result.of(load_result(path))


def candidate_cells(candidate: Candidate) -> tuple[object, ...]:
    """Return a candidate's entries under `COLUMNS`."""
    return (
        candidate.n_communities,
        int(candidate.partition.sizes[0]),
        candidate.scale,
        " to ".join(map(cell, candidate.scale_range)),
        f"{candidate.persistence:.2f}{'+' if candidate.at_edge else ''}",
        None if candidate.p_value is None else f"{candidate.p_value:.1g}",
    )


def promote(cls: type[Value], data: Any) -> Value:
    """Return a value as an instance of a subclass that has the same fields."""
    return cls(**attrs.asdict(data, recurse=False))

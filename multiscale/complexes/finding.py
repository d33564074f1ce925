"""Finding the complexes of a network."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, Literal, TypeAlias

import attrs
import numpy as np

from multiscale.complexes.collection import as_complexes, by_score, described
from multiscale.complexes.decoys import rewired, rewirings_for
from multiscale.complexes.q_values import Merits, with_q_values
from multiscale.contracts import Finder
from multiscale.engine.answers import complexes_from, notes_from
from multiscale.engine.fitting import fit_network
from multiscale.engine.progress import progress_bar
from multiscale.engine.settings import checked_seed, worker_count
from multiscale.engine.workers import threads
from multiscale.errors import MultiscaleError
from multiscale.io.networks.graphs import as_network
from multiscale.kinds import kind_of
from multiscale.levels.detection import detect
from multiscale.model.complex import Complex, Complexes, distinct
from multiscale.model.network import Network
from multiscale.options import settings_of
from multiscale.registry import plugins, resolve

Rate: TypeAlias = float | Literal["auto"] | None

DEFAULT_FDR = 0.05
ONE_CLIQUE = "The network is a single clique, which rewiring cannot change, so it has no q-value."


def find_complexes(
    graph: Any,
    method: Any = "persistent",
    *,
    fdr: Rate = "auto",
    seed: int | None = 0,
    weight: str | None = "auto",
    directed: bool | None = None,
    two_mode: bool | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Complexes:
    """Find the complexes of an interaction network. They may nest and overlap.

    Parameters
    ----------
    graph
        A network, a path, or anything else that `as_network` takes.
    method
        A finder: "persistent", "clusterone", "mcode", "cfinder", "cmc", "mcl" or a plugin's.
        With a detector, the complexes are its levels' communities of three nodes or more.
    fdr
        The false discovery rate. Each complex gets a `q_value` from the same finder on rewired
        networks, and those up to this rate are kept, the most trustworthy first. None keeps all.
        By default it is 0.05 for "persistent", and the other finders report what their originals
        do, without q-values.
    seed
        The same seed gives the same complexes.
    weight, directed, two_mode
        How to read the graph; see `as_network`.
    workers
        How many cores to use; by default all.
    progress
        Whether to show a progress bar; by default only on a terminal.
    **options
        The method's own options; ``multiscale plugins`` lists them.

    Examples
    --------
    >>> edges = ["ab", "ac", "bc", "cd", "de", "df", "ef"]
    >>> [list(each) for each in find_complexes(map(tuple, edges), "cfinder", k=3)]
    [['a', 'b', 'c'], ['d', 'e', 'f']]

    Those two triangles could well be chance, but these cliques are not:

    >>> from itertools import combinations
    >>> edges = [pair for group in ("abcde", "fghij", "klmno") for pair in combinations(group, 2)]
    >>> [(len(each), each.q_value < 0.05) for each in find_complexes(edges)]
    [(5, True), (5, True), (5, True)]
    """
    chosen, fdr = finder_or_detector(method, options), checked_fdr(fdr)
    seed, workers = checked_seed(seed), worker_count(workers)
    network = as_network(graph, weight=weight, directed=directed, two_mode=two_mode)
    if kind_of(chosen) == "detector":
        if isinstance(fdr, float):
            raise MultiscaleError(
                f"`fdr` is for finders, but {chosen.name} is a detector, whose levels have their "
                "own test. Leave it out, or use the finder persistent."
            )
        return as_complexes(detect(network, chosen, seed=seed, workers=workers, progress=progress))

    network, notes = fit_network(chosen, network)
    tested = fdr != "auto" or chosen.abilities.filtered
    complexes: list[Complex] = []
    rewirings = 0
    if network.n_edges:
        complexes, rewirings = _Search(chosen, network, seed).run(tested, workers, progress)
        notes += notes_from(chosen, network)
    rate = None
    if rewirings:
        rate = DEFAULT_FDR if fdr == "auto" else fdr
        complexes, left_out = _within(rate, complexes)
        notes += left_out
    elif tested and complexes:
        notes += (ONE_CLIQUE,)
    return Complexes(
        complexes=described(complexes, network),
        network=network,
        method=chosen.name,
        options=settings_of(chosen),
        seed=seed,
        fdr=rate,
        rewirings=rewirings,
        notes=notes,
    )


def finder_or_detector(spec: Any, options: Mapping[str, Any]) -> Any:
    """Return the finder or detector that a name, a class or an instance stands for."""
    kind = (
        plugins().find(spec, "finder", "detector").kind if isinstance(spec, str) else kind_of(spec)
    )
    if kind == "detector":
        return resolve(spec, "detector", **options)
    return resolve(spec, "finder", **options)


def checked_fdr(fdr: object) -> Rate:
    """Return the keyword's value, or refuse one that is no rate."""
    if fdr is None:
        return None
    if isinstance(fdr, str) and fdr == "auto":
        return "auto"
    if isinstance(fdr, Real) and not isinstance(fdr, bool) and 0 < float(fdr) <= 1:
        return float(fdr)
    raise MultiscaleError(
        f"`fdr` takes a share above 0 and up to 1, such as 0.05, or None to keep all, not {fdr!r}."
    )


@attrs.frozen
class _Search:
    """One finder on one network, and on its rewired copies."""

    finder: Finder
    network: Network
    seed: int

    def run(self, tested: bool, workers: int, progress: bool | None) -> tuple[list[Complex], int]:
        """Return the complexes, best first, and how many rewirings their q-values rest on."""
        rewirings = rewirings_for(self.network) if tested else 0
        count = workers if self.finder.abilities.releases_gil else 1
        with progress_bar(self.finder.name, rewirings + 1 if tested else None, progress) as advance:
            if not tested:
                return self._found(None), 0
            with threads(self, count, finish=True) as pool:
                real = pool.start(_Search._found, None)
                starting = (pool.start(_Search._decoys, number) for number in range(rewirings))
                # Spare threads search the copies at once, though these may turn out to be needless.
                copies = list(starting) if count > 1 else starting
                complexes, decoys = real(), []
                if not complexes or self._is_one_clique(complexes):
                    return complexes, 0
                for copy in copies:
                    advance(1)
                    decoys.append(copy())
        return with_q_values(complexes, Merits.of(complexes, self.network), decoys), rewirings

    def _found(self, _: None) -> list[Complex]:
        return by_score(self._complexes(self.network, np.random.default_rng(self.seed)))

    def _complexes(self, network: Network, rng: np.random.Generator) -> tuple[Complex, ...]:
        return distinct(complexes_from(self.finder, network, rng))

    def _is_one_clique(self, complexes: list[Complex]) -> bool:
        """Whether the only complex is the whole network, leaving nothing to compare it with."""
        degrees = np.diff(self.network.undirected().adjacency.indptr)
        linked = {self.network.nodes[at] for at in np.flatnonzero(degrees)}
        complete = degrees.sum() == len(linked) * (len(linked) - 1)
        return bool(complete) and [each.members for each in complexes] == [linked]

    def _decoys(self, number: int) -> Merits:
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=[number]))
        network = rewired(self.network, rng)
        try:
            return Merits.of(self._complexes(network, rng), network)
        except MultiscaleError as error:
            raise MultiscaleError(f"On a rewired copy, for the q-values: {error}") from error


def _within(rate: float | None, complexes: list[Complex]) -> tuple[list[Complex], tuple[str, ...]]:
    """Return the complexes whose q-value is within the rate, and a note on any others."""
    kept = [each for each in complexes if rate is None or (each.q_value or 0) <= rate]
    if len(kept) == len(complexes):
        return kept, ()
    return kept, (
        f"Left out {len(complexes) - len(kept):,} of {len(complexes):,} with a q-value above "
        f"{rate:g}, as chance could explain them; fdr=None (--fdr none) keeps all.",
    )

"""What the edges say of a level's communities, and of each node's place in them."""

import numpy as np
import pandas as pd

from multiscale.engine.ordering import Ordering
from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats, Integers, Sparse
from multiscale.model.community import MOST_NAMED
from multiscale.model.level import Level
from multiscale.model.tables import Table
from multiscale.selection.ties import one_hot

N_CENTRAL = 5
# Strengths that differ by less than this share differ by rounding, which depends on row order.
ROUNDING = 1e-9


def community_frame(level: Level) -> pd.DataFrame:
    """Return a row for each community of a level, without the dust."""
    labels, sizes = level.partition.labels, level.partition.sizes
    frame = pd.DataFrame({"size": sizes, "support": np.bincount(labels, level.confidence) / sizes})
    if level.network is not None:
        links = _links(level)
        inside, strengths = _inside(links, labels), links.sum(axis=1)
        volumes = np.bincount(labels, strengths).astype(float)
        cuts = np.bincount(labels, strengths - inside).astype(float)
        frame["conductance"] = _ratio(cuts, np.minimum(volumes, volumes.sum() - volumes))
        frame["central"] = _central(level, _z_scores(inside, labels))
    return frame.loc[level.counted_labels].rename_axis("community")


def community_table(level: Level, limit: int | None) -> Table:
    """Return the largest communities of a level as a table to print."""
    frame = community_frame(level)
    shown = frame.iloc[:limit].reset_index()
    for column in {"support", "conductance"} & {*shown}:
        shown[column] = [f"{value:.2f}" for value in shown[column]]
    if "central" in shown:
        shown["central"] = [", ".join(map(str, names[:MOST_NAMED])) for names in shown["central"]]
    below = [f"These are the {limit} largest of {len(frame):,}."] * (len(shown) < len(frame))
    columns = [*shown.rename(columns={"central": "most central"})]
    return Table(columns, shown.astype(object).to_numpy().tolist(), (), below)


def node_roles(level: Level) -> pd.DataFrame:
    """Return a row for each node, with its participation coefficient and its z-score."""
    labels, links = level.partition.labels, _links(level)
    strengths = links.sum(axis=1)
    shares = links.multiply(_ratio(np.ones(len(labels)), strengths)[:, None])
    columns = {
        "community": labels,
        "confidence": level.confidence,
        "participation": ((strengths > 0) - shares.power(2).sum(axis=1)).clip(0),
        "z_score": _z_scores(_inside(links, labels), labels),
        **(level.network.mode_column() if level.network else {}),
    }
    index = pd.Index(list(level.partition.nodes), dtype=object, name="node", tupleize_cols=False)
    return pd.DataFrame(columns, index=index)


def _links(level: Level) -> Sparse:
    """Return each node's positive weight to each community, in and out together."""
    if level.network is None:
        raise MultiscaleError("Roles need the edges. Give `Sweep.from_labels` the network.")
    weights = level.network.adjacency.maximum(0)
    if level.network.directed:
        weights = weights + weights.T
    return weights @ one_hot(level.partition.labels)


def _inside(links: Sparse, labels: Integers) -> Floats:
    """Return each node's weight to its own community."""
    # SciPy sets an index's flags, which an array that was unpickled does not allow.
    return np.asarray(links[np.arange(len(labels)), labels.copy()])


def _z_scores(inside: Floats, labels: Integers) -> Floats:
    """Standardise each node's inside strength within its community; 0 where all are equal."""
    sizes = np.bincount(labels)
    mean = (np.bincount(labels, inside) / sizes)[labels]
    excess = _ratio(inside - mean, mean)
    spread = np.sqrt(np.bincount(labels, excess**2) / sizes)[labels]
    return _ratio(excess, spread * (spread > ROUNDING))


def _central(level: Level, z_scores: Floats) -> list[list[object]]:
    """Return each community's members of highest z-score; of equals, the first by name."""
    labels, nodes, sizes = level.partition.labels, level.partition.nodes, level.partition.sizes
    by_name = Ordering.of(nodes, None).linked
    order = by_name[np.lexsort((-np.round(z_scores / ROUNDING)[by_name], labels[by_name]))].tolist()
    runs = zip((sizes.cumsum() - sizes).tolist(), sizes.clip(max=N_CENTRAL).tolist(), strict=True)
    return [[nodes[at] for at in order[start : start + count]] for start, count in runs]


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.asarray(np.divide(above, below, out=np.zeros(len(above)), where=below > 0))

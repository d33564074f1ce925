"""Levels and complexes, in the formats that other tools open."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import attrs
import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.cells import MISSING
from multiscale.io.files import PathLike
from multiscale.io.groups.complexes import DECLARATION, ORIGIN, from_grid
from multiscale.io.output import (
    TABLE_SUFFIXES,
    as_lines,
    check_xml_text,
    output_suffix,
    write_table,
    write_text,
)
from multiscale.io.tables import split_rows
from multiscale.model.complex import Complexes
from multiscale.model.level import Candidate, Level
from multiscale.model.network import Network
from multiscale.model.result import Result
from multiscale.model.values import plain

SUFFIXES = (*TABLE_SUFFIXES, ".gmt", ".graphml", ".json")
COMPLEX_SUFFIXES = (".txt", ".gmt", *TABLE_SUFFIXES, ".json")
QUOTED = r"""[;\n]|^["'\[{]"""
GRAPHML_TYPES = {"bool": "boolean", "int": "long", "float": "double", "float int": "double"}


def export_result(result: Result, path: PathLike) -> None:
    """Write the levels in the format that the path's suffix names."""
    suffix, network = output_suffix(path, SUFFIXES), result.sweep.network_or_nodes
    if suffix in TABLE_SUFFIXES:
        frame = result.to_frame().set_axis(np.fromiter(network.names, object))
        write_table(frame.rename_axis("node"), path)
    elif suffix == ".json":
        write_text(json.dumps(result_to_json(result), ensure_ascii=False) + "\n", path)
    elif suffix == ".gmt":
        where, names = f"{result.sweep.method} at {result.sweep.parameter}", node_texts(network)
        rows = [
            [f"level_{number}_community_{label}", f"{where} {level.scale:.4g}", *members[label]]
            for number, level in enumerate(result.levels, 1)
            for members in [_members(level, names)]
            for label in level.counted_labels.tolist()
        ]
        write_text(as_lines(rows), path)
    else:
        write_text(check_xml_text(_graphml(network, result.levels), "GraphML"), path)


def export_complexes(found: Complexes, path: PathLike) -> None:
    """Write complexes in the format that the path's suffix names."""
    suffix = output_suffix(path, COMPLEX_SUFFIXES)
    if suffix in TABLE_SUFFIXES:
        write_table(found.to_frame().assign(members=[*map(as_cell, found)]), path)
    elif suffix == ".json":
        write_text(json.dumps(complexes_to_json(found), ensure_ascii=False) + "\n", path)
    elif suffix == ".gmt":
        write_text(as_lines([each.name, found.method or "na", *each] for each in found), path)
    else:
        text, read_back = as_lines(found), []
        with suppress(MultiscaleError, UnicodeError):
            read_back = [each.members for each in from_grid(split_rows(text), None)]
        is_clear = read_back == [{*map(str, each)} for each in found]
        write_text(text if is_clear else f"{DECLARATION}\n{text}", path)


def result_to_json(result: Result) -> dict[str, Any]:
    """Return a result as strict JSON data. Levels count from 1, as in the node table."""
    sweep, network = result.sweep, result.network
    facts = ("n_nodes", "n_edges", "directed", "weighted", "n_components")
    document = {
        "version": result.version,
        **{key: getattr(sweep, key) for key in ("method", "options", "tries", "parameter")},
        "seed": result.seed if sweep.seed is None else sweep.seed,
        "n_scales": len(sweep),
        "selection": {"rule": result.rule, "metric": result.metric, "seed": result.seed},
        "network": network
        and {f: getattr(network, f) for f in facts} | {"summary": network.summary()},
        "notes": [*sweep.notes, *result.notes],
        "best": result.best_number,
        "levels": [
            {"level": number, **_describe(level), "communities": _members(level, result.nodes)}
            for number, level in enumerate(result.levels, 1)
        ],
        "candidates": [_describe(candidate) for candidate in result.candidates],
        "links": [attrs.asdict(link) | {"level": link.level_number} for link in result.links()],
    }
    return dict(plain(document))


def complexes_to_json(found: Complexes) -> dict[str, Any]:
    """Return complexes and their origin as strict JSON data."""
    origin = {key: plain(getattr(found, key)) for key in (*ORIGIN, "notes")}
    return {"format_version": 1, **origin, "complexes": [plain(each.record()) for each in found]}


def _describe(candidate: Candidate) -> dict[str, Any]:
    by_node = ("partition", "network", "dust")
    names = [name for name in attrs.fields_dict(Candidate) if name not in by_node]
    return {name: getattr(candidate, name) for name in ("n_communities", *names)}


def _members(level: Level, names: Sequence[Hashable]) -> list[list[Hashable]]:
    members: list[list[Hashable]] = [[] for _ in range(level.partition.n_communities)]
    for name, label in zip(names, level.partition.labels.tolist(), strict=True):
        members[label].append(name)
    return members


def node_texts(network: Network) -> list[str]:
    """Return each node as text, unless two would then look alike."""
    texts = [*map(str, network.nodes)]
    if twice := [text for text, count in Counter(texts).items() if count > 1]:
        raise MultiscaleError(f"Two nodes would both be written as {twice[0]!r}. Export JSON.")
    return texts


def as_cell(group: Iterable[Hashable]) -> str:
    """Join the members with semicolons. A name that would be split there gets quotes, as in CSV."""
    names = [*map(str, group)]
    is_lone = len(names) == 1 and (re.search(r"[,|\s]", names[0]) or names[0].lower() in MISSING)
    return ";".join(
        '"{}"'.format(name.replace('"', '""')) if is_lone or re.search(QUOTED, name) else name
        for name in names
    )


def _graphml(network: Network, levels: Sequence[Level]) -> str:
    """Return the network with its attributes and levels. igraph would not keep the nodes' ids."""
    from xml.sax.saxutils import escape, quoteattr

    # Cytoscape displays "name" and Gephi "label"; networkx knows modes as "bipartite".
    columns: dict[str, Any] = {title: [*map(str, network.names)] for title in ("name", "label")}
    for title, values in network.attributes.items():
        if not re.fullmatch(r"(level|confidence)_\d+", title):  # from an earlier export
            columns[f"original_{title}" if title in ("name", "label", "id") else title] = values
    if network.modes is not None:
        columns |= network.mode_column() | {"bipartite": network.modes}
    for at, level in enumerate(levels, 1):
        columns |= {f"level_{at}": level.partition.labels, f"confidence_{at}": level.confidence}
    keys = ['<key id="weight" for="edge" attr.name="weight" attr.type="double"/>']
    ids = [quoteattr(text) for text in node_texts(network)]
    nodes = [f"<node id={name}>" for name in ids]
    for key, (title, values) in enumerate(plain(columns).items()):
        types = " ".join(sorted({type(value).__name__ for value in values} - {"NoneType"}))
        kind = GRAPHML_TYPES.get(types, "string")
        keys.append(
            f'<key id="d{key}" for="node" attr.name={quoteattr(title)} attr.type="{kind}"/>'
        )
        for at, value in enumerate(values):
            text = str(value).lower() if kind == "boolean" else escape(str(value), {"\r": "&#13;"})
            nodes[at] += "" if value is None else f'<data key="d{key}">{text}</data>'
    edges = [
        f'<edge source={ids[tail]} target={ids[head]}><data key="weight">{weight}</data></edge>'
        for tail, head, weight in zip(*(part.tolist() for part in network.edges()), strict=True)
    ]
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    graph = f'<graph edgedefault="{"directed" if network.directed else "undirected"}">'
    body = [head, *keys, graph, *(f"{node}</node>" for node in nodes), *edges]
    return "\n".join([*body, "</graph></graphml>\n"])

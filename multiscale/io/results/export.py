"""A result's levels, in the formats that other tools open."""

import json
import math
import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.files import PathLike
from multiscale.io.output import (
    TABLE_SUFFIXES,
    atomic,
    check_xml_text,
    guarded,
    output_suffix,
    write_table,
)
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.result import Candidate, Result

SUFFIXES = (*TABLE_SUFFIXES, ".gmt", ".graphml", ".json")
GRAPHML_TYPES = {bool: "boolean", int: "long", float: "double"}


def export_result(result: Result, path: PathLike) -> None:
    """Write the levels in the format that the path's suffix names."""
    suffix = output_suffix(path, SUFFIXES)
    if suffix in TABLE_SUFFIXES:
        write_table(result.to_frame(), path)
        return
    if suffix == ".json":
        text = json.dumps(result_to_json(result), ensure_ascii=False, allow_nan=False) + "\n"
    else:
        text = _gmt(result) if suffix == ".gmt" else _graphml(result)
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def result_to_json(result: Result) -> dict[str, Any]:
    """Return a result as strict JSON data. Levels count from 1, as in the node table."""
    sweep, names = result.sweep, [plain(node) for node in result.nodes]
    settings = {
        "version": result.version,
        "method": sweep.method,
        "options": sweep.options,
        "seed": result.seed if sweep.seed is None else sweep.seed,
        "tries": sweep.tries,
        "parameter": sweep.parameter,
        "n_scales": len(sweep),
        "selection": {"rule": result.rule, "metric": result.metric, "seed": result.seed},
        "network": None if result.network is None else _describe_network(result.network),
        "notes": [*sweep.notes, *result.notes],
    }
    levels = [
        {"level": number, **_describe(level), "communities": _members(level.partition, names)}
        for number, level in enumerate(result.levels, 1)
    ]
    return {
        **plain(settings),
        "levels": levels,
        "candidates": [_describe(candidate) for candidate in result.candidates],
        "links": [attrs.asdict(link) | {"level": link.level + 1} for link in result.links()],
    }


def plain(value: Any) -> Any:
    """Return a value as strict JSON data: NaN becomes None, and an unknown type its text."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    return [plain(item) for item in value] if isinstance(value, list | tuple) else str(value)


def _describe(candidate: Candidate) -> dict[str, Any]:
    names = [field.name for field in attrs.fields(Candidate) if field.name != "partition"]
    fields = {name: plain(getattr(candidate, name)) for name in names}
    return {"n_communities": candidate.n_communities, **fields}


def _describe_network(network: Network) -> dict[str, Any]:
    facts = ("n_nodes", "n_edges", "directed", "weighted", "n_components")
    return {fact: getattr(network, fact) for fact in facts} | {"summary": network.summary()}


def _members(partition: Partition, names: Sequence[Any]) -> list[list[Any]]:
    members: list[list[Any]] = [[] for _ in range(partition.n_communities)]
    for name, label in zip(names, partition.labels.tolist(), strict=True):
        members[label].append(name)
    return members


def _texts(nodes: Sequence[Hashable]) -> list[str]:
    names = [str(node) for node in nodes]
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise MultiscaleError(f"Two nodes would both be written as {name!r}. Export JSON.")
    return names


def _gmt(result: Result) -> str:
    names = _texts(result.nodes)
    for name in names:
        if not name or re.search(r"[\t\r\n]", name):
            raise MultiscaleError(f"GMT cannot hold the name {name!r}. Export CSV or JSON.")
    names, lines = [guarded(name) for name in names], []
    for number, level in enumerate(result.levels, 1):
        description = f"{result.sweep.method} at {result.sweep.parameter} {level.scale:.4g}"
        for label, members in enumerate(_members(level.partition, names)):
            lines.append("\t".join([f"level_{number}_community_{label}", description, *members]))
    return "".join(f"{line}\n" for line in lines)


def _graphml(result: Result) -> str:
    """Return the network with its own node attributes and the levels.

    Nodes carry their names also as "name" and "label", which Cytoscape and Gephi display.
    """
    from xml.sax.saxutils import escape, quoteattr

    network = result.sweep.network_or_nodes
    names = _texts(network.nodes)
    columns: dict[str, Sequence[Any]] = {"name": names, "label": names}
    for title, values in network.attributes.items():
        if not re.fullmatch(r"(level|confidence)_\d+", title):  # from an earlier export
            columns[f"original_{title}" if title in ("name", "label", "id") else title] = values
    for number, level in enumerate(result.levels, 1):
        columns[f"level_{number}"] = level.partition.labels.tolist()
        columns[f"confidence_{number}"] = level.confidence.tolist()
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>',
    ]
    data: list[list[str]] = [[] for _ in names]
    for index, (title, column) in enumerate(columns.items()):
        values = [plain(value) for value in column]
        kind = _graphml_type(values)
        lines.append(
            f'<key id="d{index}" for="node" attr.name={quoteattr(title)} attr.type="{kind}"/>'
        )
        for own, value in zip(data, values, strict=True):
            if value is not None:
                text = (
                    str(value).lower() if kind == "boolean" else escape(str(value), {"\r": "&#13;"})
                )
                own.append(f'<data key="d{index}">{text}</data>')
    ids = [quoteattr(name) for name in names]
    lines.append(f'<graph edgedefault="{"directed" if network.directed else "undirected"}">')
    lines += [f"<node id={id_}>{''.join(own)}</node>" for id_, own in zip(ids, data, strict=True)]
    lines += [
        f'<edge source={ids[tail]} target={ids[head]}><data key="weight">{weight}</data></edge>'
        for tail, head, weight in zip(*(part.tolist() for part in network.edges()), strict=True)
    ]
    lines.append("</graph></graphml>")
    return "".join(f"{check_xml_text(line, 'GraphML')}\n" for line in lines)


def _graphml_type(values: Sequence[Any]) -> str:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {int, float}:
        return "double"
    return GRAPHML_TYPES.get(kinds.pop(), "string") if len(kinds) == 1 else "string"

"""The evidence for communities, in the formats that other tools open."""

import json
from typing import Any

import pandas as pd

from multiscale.io.files import PathLike
from multiscale.io.output import TABLE_SUFFIXES, as_lines, output_suffix, write_table, write_text
from multiscale.io.results.export import as_cell, node_texts
from multiscale.model.community import Communities, Community
from multiscale.model.result import Result
from multiscale.model.values import plain

SUFFIXES = (*TABLE_SUFFIXES, ".gmt", ".json")


def export_tree(tree: Communities, path: PathLike) -> None:
    """Write the tree in the format that the path's suffix names."""
    suffix = output_suffix(path, SUFFIXES)
    if suffix == ".json":
        write_text(json.dumps(tree_to_json(tree), ensure_ascii=False) + "\n", path)
        return
    texts = node_texts(tree.sweep.network_or_nodes)
    members = [[texts[at] for at in each.positions.tolist()] for each in tree]
    if suffix == ".gmt":
        pairs = zip(tree, members, strict=True)
        write_text(as_lines([each.name, _in_words(each), *names] for each, names in pairs), path)
    else:
        write_table(tree.to_frame().assign(members=[*map(as_cell, members)]), path)


def tree_to_json(tree: Communities) -> dict[str, Any]:
    """Return the tree as strict JSON data."""
    rows = [each.record() | {"members": tree.names_in(each)} for each in tree]
    return {"parameter": tree.sweep.parameter, "notes": [*tree.notes], "tree": plain(rows)}


def export_community_tables(result: Result, path: PathLike) -> None:
    """Write a row for each community of each level."""
    frames = [level.community_frame().reset_index() for level in result.levels]
    frame = _stacked(frames, ["community", "size", "support", "conductance", "central"])
    _write(frame, path)


def export_roles(result: Result, path: PathLike) -> None:
    """Write a row for each node in each level."""
    frames = [level.roles().reset_index() for level in result.levels]
    _write(_stacked(frames, ["node", "community", "confidence", "participation", "z_score"]), path)


def _stacked(frames: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    """Put the levels' tables below each other. Without a level, the columns remain."""
    numbered = [frame.assign(level=number) for number, frame in enumerate(frames, 1)]
    whole = pd.concat(numbered, ignore_index=True) if frames else pd.DataFrame()
    return whole.reindex(columns=["level", *columns])


def _write(frame: pd.DataFrame, path: PathLike) -> None:
    if output_suffix(path, (*TABLE_SUFFIXES, ".json")) == ".json":
        write_text(json.dumps(plain(frame.to_dict("records")), ensure_ascii=False) + "\n", path)
    elif "central" in frame:
        write_table(frame.assign(central=frame["central"].map(as_cell, na_action="ignore")), path)
    else:
        write_table(frame, path)


def _in_words(community: Community) -> str:
    inside = "" if community.parent is None else f" in {community.parent.name}"
    return f"support {community.support:.2f}{inside}"

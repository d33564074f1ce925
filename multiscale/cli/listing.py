"""The command that lists the methods."""

import textwrap
from typing import TYPE_CHECKING, Annotated, Any

import attrs
from typer import Argument

import multiscale as ms
from multiscale.cli.flags import AsJson
from multiscale.cli.methods import flag_of
from multiscale.cli.printing import json_text, paragraphs
from multiscale.errors import unknown

if TYPE_CHECKING:
    from multiscale.registry import Entry

WIDTH = 100


def plugins(
    name: Annotated[
        str | None,
        Argument(metavar="[NAME]", help="A method, or a kind such as detector; all by default."),
    ] = None,
    as_json: AsJson = False,
) -> str:
    """List the methods, their options and any load errors."""
    from multiscale.kinds import KINDS

    registry = ms.plugins()
    entries = sorted(registry.methods.values(), key=lambda entry: KINDS.index(entry.kind))
    if name is not None:
        entries = [each for each in entries if name in (each.name, each.kind, f"{each.kind}s")]
        if not entries:
            error = unknown("method", name, registry.methods)
            raise ms.MultiscaleError("\n".join(map(str, [error, *registry.errors])))
    methods = [_described(entry) for entry in entries]
    if as_json:
        return json_text(
            {"methods": methods, "errors": [attrs.asdict(each) for each in registry.errors]}
        )
    return paragraphs(*map(_as_text, methods), *registry.errors)


def _described(entry: "Entry") -> dict[str, Any]:
    from multiscale.options import settings_of

    method = entry.cls()
    defaults = settings_of(method)
    return {
        "name": entry.name,
        "kind": entry.kind,
        "source": entry.source,
        "summary": entry.summary,
        "scale": method.axis.name if entry.kind == "detector" else None,
        "abilities": attrs.asdict(method.abilities) if entry.kind in ("detector", "finder") else {},
        "options": [
            {"name": name, "accepts": each.accepts, "default": defaults[name], "help": each.help}
            for name, each in entry.options.items()
        ],
    }


def _as_text(method: dict[str, Any]) -> str:
    abilities = [name for name, able in method["abilities"].items() if able]
    lines = [method["summary"]]
    if method["scale"]:
        lines.append(f"Scale: {method['scale']}")
    if abilities:
        lines.append(f"Abilities: {', '.join(abilities)}")
    for option in method["options"]:
        # Metrics and evaluators have no flags of their own: their options follow their name.
        has_flags = method["kind"] in ("detector", "finder")
        name = flag_of(option["name"]) if has_flags else f"{method['name']}:{option['name']}"
        lines.append(f"{name} ({option['accepts']}; default {option['default']}) {option['help']}")
    body = [
        textwrap.fill(line, WIDTH, initial_indent="  ", subsequent_indent="      ")
        for line in lines
        if line
    ]
    return "\n".join([f"{method['name']}: {method['kind']} from {method['source']}", *body])

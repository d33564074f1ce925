"""Methods as the command line names them, and their own options as ordinary flags."""

import inspect
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

import multiscale as ms
from multiscale.cli.groups import with_signature

if TYPE_CHECKING:
    from multiscale.kinds import Kind
    from multiscale.options import Option

ALL = "all"
# Where the context keeps the values of the methods' own flags.
FLAGS = "multiscale.method_flags"
SEPARATOR = re.compile(r"[,:](?![^\[]*\])")  # not inside a [list]


class DetectorCommand(TyperCommand):
    """A command that gains a flag for each option of the methods that --method names."""

    kinds: "tuple[Kind, ...]" = ("detector",)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        lenient = typer.Context(self, parent=ctx.parent, ignore_unknown_options=True)
        values, rest, _ = self.make_parser(lenient).parse_args(list(args))
        default: Any = next(each.default for each in self.params if each.name == "method")
        names = _expanded(dict(_split(values.get("method") or default)), self.kinds)
        for word in rest:
            if word.startswith("--"):
                _check_flag(word.partition("=")[0], names, self.kinds)
        taken = {flag for each in self.get_params(ctx) for flag in each.opts + each.secondary_opts}
        # Of a clash the command's flag wins; name:option=value still reaches the method's.
        options: dict[str, dict[str, Option]] = {}
        for name in names:
            for key, option in ms.plugins().methods[name].options.items():
                if flag_of(key) not in taken:
                    options.setdefault(key, {})[name] = option
        self.params += _as_flags(options.values(), ctx.meta.setdefault(FLAGS, {}))
        return super().parse_args(ctx, args)


class FinderCommand(DetectorCommand):
    """The same for finders, among which a detector may stand."""

    kinds = ("finder", "detector")


def method_option(metavar: str, help: str) -> Any:
    """Declare --method, for a command whose parameter is named `method`."""
    return typer.Option("--method", "-m", metavar=metavar, help=help)


def flag_of(option: str) -> str:
    """Return the flag of a method's option."""
    return f"--{option.replace('_', '-')}"


def chosen_methods(
    texts: Iterable[str], *kinds: "Kind", flags: Mapping[str, Any] | None = None
) -> list[Any]:
    """Return the methods that texts such as ``rb,stability:form=linearized`` name.

    Each of the `flags` goes to the methods that take it. ``all`` stands for every method of the
    first kind.
    """
    chosen = [(name, own) for spec, own in _split(texts) for name in _expanded([spec], kinds)]
    names, methods = [name for name, _ in chosen], []
    for name, own in chosen:
        shared = {key: x for key, x in (flags or {}).items() if name in _takers(key, x, names)}
        options = {key: _value(value) for key, value in (shared | own).items()}
        methods.append(ms.method(name, **options))
    return methods


def one_method(texts: Iterable[str], kind: "Kind", flags: Mapping[str, Any] | None = None) -> Any:
    """Return the single method that the texts name."""
    methods = chosen_methods(texts, kind, flags=flags)
    if len(methods) != 1:
        cure = " `multiscale compare` runs several." if kind == "detector" else ""
        raise ms.MultiscaleError(f"Name one {kind}, not {len(methods)}.{cure}")
    return methods[0]


def _split(texts: Iterable[str]) -> list[tuple[str, dict[str, str]]]:
    """Return each name, with the options that follow it."""
    specs: list[tuple[str, dict[str, str]]] = []
    for text in texts:
        for part in filter(None, map(str.strip, SEPARATOR.split(text))):
            key, is_option, value = part.partition("=")
            if is_option and specs:
                specs[-1][1][key.strip().replace("-", "_")] = value.strip()
            else:
                specs.append((part, {}))
    return specs


def _expanded(names: Iterable[str], kinds: "Iterable[Kind]") -> list[str]:
    """Return the names, checked, with ``all`` spelled out."""
    registry, kinds = ms.plugins(), list(kinds)
    expanded = []
    for name in names:
        expanded += registry.names(kinds[0]) if name == ALL else [registry.find(name, *kinds).name]
    return expanded


def _takers(key: str, value: Any, names: list[str]) -> list[str]:
    """Return the methods that have an option, less those that lack a choice which others offer."""
    registered = ms.plugins().methods
    options = {name: each for name in names if (each := registered[name].options.get(key))}
    fitting = [name for name, each in options.items() if value in (each.choices or [value])]
    return fitting or list(options)


def _value(text: Any) -> Any:
    """Leave text for the option's own type to read, unless it is a [list]."""
    if isinstance(text, str) and text.startswith("["):
        with suppress(ValueError):
            return json.loads(text)
    return text


def _check_flag(flag: str, chosen: list[str], kinds: "Iterable[Kind]") -> None:
    """Refuse a flag that is another method's, or that the chosen ones read in different ways."""
    registry, key = ms.plugins(), flag.removeprefix("--").replace("-", "_").removeprefix("no_")
    owners = [name for name in registry.names(*kinds) if key in registry.methods[name].options]
    takers = [name for name in chosen if name in owners]
    if owners and not takers:
        raise ms.MultiscaleError(
            f"{flag} is an option of {' and '.join(owners)}. "
            f"Add --method {owners[0]}, or leave it out."
        )
    if key in ("resolution", "resolutions", "gamma") and not owners:
        raise ms.MultiscaleError(f"There is no {flag}. A detector's resolutions go in --scales.")
    if len({registry.methods[name].options[key].type is bool for name in takers}) > 1:
        raise ms.MultiscaleError(
            f"{flag} means different things to {' and '.join(takers)}. "
            f"Set it for one, as in --method {takers[0]}:{key}=VALUE."
        )


def _as_flags(options: "Iterable[Mapping[str, Option]]", values: dict[str, Any]) -> list[Any]:
    """Return a typer option for each of the methods'. Those that are given land in `values`."""
    parameters = [_parameter(by_method, values) for by_method in options]
    holder = typer.Typer(add_completion=False)
    holder.command()(with_signature(lambda **_: None, parameters))
    return list(typer.main.get_command(holder).params)


def _parameter(by_method: "Mapping[str, Option]", values: dict[str, Any]) -> inspect.Parameter:
    option = next(iter(by_method.values()))
    metavar, help = option.accepts.replace(" ", ""), f"{option.help}  [default: {option.default}]"
    if any(each != option for each in by_method.values()):
        metavar = "VALUE"
        help = " ".join(
            f"For {name} ({each.accepts}; default {each.default}): {each.help}"
            for name, each in by_method.items()
        )

    def keep(value: Any) -> None:
        if value is not None:
            values[option.name] = value

    flag, is_switch = flag_of(option.name), option.type is bool
    declared = typer.Option(
        f"{flag}/--no-{flag[2:]}" if is_switch else flag,
        metavar=None if is_switch else metavar,
        help=help.strip(),
        callback=keep,
        expose_value=False,
    )
    annotation = Annotated[bool | None, declared] if is_switch else Annotated[str | None, declared]
    return inspect.Parameter(
        f"own_{option.name}", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )

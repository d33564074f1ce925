"""A method's options: declared once as attrs fields, then checked and listed from there."""

import inspect
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import msgspec

from multiscale.errors import MultiscaleError, unknown
from multiscale.model.values import plain

T = TypeVar("T")
READING_OPTIONS = (
    "format", "source", "target", "min_weight", "header", "repeats", "sheet", "encoding",
    "interactions", "neighbors_key",
)  # fmt: skip


def option(*, default: T, help: str, validator: Any = None) -> T:
    """Declare an option of a method, with the help text that the `plugins` listing shows.

    Parameters
    ----------
    default
        The value when the user gives none.
    help
        One sentence on what the option does.
    validator
        An attrs validator, or a list of them.

    Examples
    --------
    >>> @attrs.frozen
    ... class Walk:
    ...     steps: int = option(default=4, help="Length of each walk.")
    >>> Walk().steps
    4
    """
    return attrs.field(default=default, validator=validator, metadata={"help": help})


@attrs.frozen
class Option:
    """One option of a method."""

    name: str
    type: Any
    default: Any
    help: str

    @property
    def choices(self) -> list[str]:
        """The values of an option that takes one of a few; otherwise empty."""
        return [*map(str, get_args(self.type))] if get_origin(self.type) is Literal else []

    @property
    def accepts(self) -> str:
        """What the option takes, in words."""
        if self.choices:
            return " | ".join(self.choices)
        return self.type.__name__ if isinstance(self.type, type) else str(self.type)


def options_of(cls: type) -> dict[str, Option]:
    """Return a method's options by name."""
    defaults = cls()
    return {
        field.name: Option(
            field.name,
            _field_type(cls, field),
            getattr(defaults, field.name),
            field.metadata.get("help", ""),
        )
        for field in attrs.fields(cls)
        if field.init
    }


def settings_of(method: Any) -> dict[str, Any]:
    """Return the values of a method's options as plain JSON data."""
    return {name: plain(getattr(method, name)) for name in options_of(type(method))}


def label_of(method: Any) -> str:
    """Return a method's name, with the options that differ from their defaults."""
    changed = [
        f"{name}={getattr(method, name)}"
        for name, declared in options_of(type(method)).items()
        if getattr(method, name) != declared.default
    ]
    return f"{method.name}({', '.join(changed)})" if changed else str(method.name)


def configure(method: T, values: Mapping[str, Any], beside: Iterable[str] = ()) -> T:
    """Return a copy of a method with these options set. Text is read as the option's type.

    `beside` are other keywords that a misspelt option may have been meant as.
    """
    name = method.name  # type: ignore[attr-defined]
    declared = options_of(type(method))
    if strange := values.keys() - declared.keys():
        if (key := min(strange)) in READING_OPTIONS:
            raise MultiscaleError(
                f"{key!r} is no option of {name}. To read a file so, pass "
                f"multiscale.read_network(path, {key}=...) as the graph."
            )
        raise unknown(f"{name} option", key, declared, set(beside) - {key})
    checked = {key: _convert(name, declared[key], value) for key, value in values.items()}
    try:
        return attrs.evolve(method, **checked)  # type: ignore[misc]
    except (TypeError, ValueError) as error:
        raise MultiscaleError(f"{name}: {error.args[0] if error.args else error}") from error


def _field_type(cls: type, field: "attrs.Attribute[Any]") -> Any:
    # Resolved one by one, since other annotations may name what only a type checker imports.
    if isinstance(field.type, str):
        owner = next(base for base in cls.__mro__ if field.name in inspect.get_annotations(base))
        return eval(field.type, vars(inspect.getmodule(owner) or inspect))
    plain_default = isinstance(field.default, int | float | str)
    return field.type or (type(field.default) if plain_default else Any)


def _convert(method_name: str, declared: Option, value: Any) -> Any:
    if type(value).__module__ == "numpy":
        value = value.tolist()
    try:
        return msgspec.convert(value, declared.type, strict=False)
    except msgspec.ValidationError as error:
        if declared.choices:
            raise unknown(f"{method_name} {declared.name}", value, declared.choices) from error
        raise MultiscaleError(
            f"{method_name}: option {declared.name!r} takes {declared.accepts}, not {value!r}."
        ) from error

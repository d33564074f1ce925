"""Options that several commands share, declared once as the fields of a class."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import attrs


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of each attrs parameter, and hand the command the filled value."""
    parameters = inspect.signature(command).parameters
    groups = {
        name: each.annotation for name, each in parameters.items() if attrs.has(each.annotation)
    }

    @functools.wraps(command)
    def flat(**given: Any) -> None:
        filled = {
            name: group(**{field: given.pop(field) for field in attrs.fields_dict(group)})
            for name, group in groups.items()
        }
        command(**given, **filled)

    spread: list[inspect.Parameter] = []
    for name, each in parameters.items():
        spread += inspect.signature(groups[name]).parameters.values() if name in groups else [each]
    return with_signature(flat, spread)


def with_signature(
    function: Callable[..., None], parameters: list[inspect.Parameter]
) -> Callable[..., None]:
    """Give a function that takes any keywords the signature that typer should see."""
    keywords = [each.replace(kind=each.KEYWORD_ONLY) for each in parameters]
    function.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return function

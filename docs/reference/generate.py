"""A MkDocs hook that fills the reference pages from the code, so that they cannot go stale."""

import importlib
import inspect

from typer.main import get_command
from typer.testing import CliRunner

import multiscale as ms
from multiscale.cli import app

MODULES = ("datasets", "plot", "testing", "optimize")


def on_page_markdown(markdown, **_):
    """Replace each marker with what it stands for."""
    for marker, write in {"<!-- commands -->": commands, "<!-- api -->": api}.items():
        if marker in markdown:
            markdown = markdown.replace(marker, write())
    return markdown


def commands():
    """Return the help of every command, and the list of methods."""
    sections = [section(name, name, "--help") for name in get_command(app).commands]
    return "\n".join([*sections, section("Methods and their options", "plugins")])


def section(title, *arguments):
    done = CliRunner().invoke(app, arguments, catch_exceptions=False, terminal_width=90)
    return f"## {title}\n\n```text\n{done.stdout}```\n"


def api():
    """Return a mkdocstrings entry for every public name."""
    values = [getattr(ms, name) for name in ms.__all__]
    sections = {
        "Functions": filter(inspect.isfunction, map(inspect.unwrap, values)),
        "Classes": filter(inspect.isclass, values),
    }
    for name in MODULES:
        module = importlib.import_module(f"multiscale.{name}")
        sections[module.__name__] = filter(callable, [getattr(module, n) for n in module.__all__])
    return "\n".join(
        f"## {title}\n\n" + "".join(f"::: {each.__module__}.{each.__name__}\n\n" for each in listed)
        for title, listed in sections.items()
    )

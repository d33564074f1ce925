"""What a report holds, and its rendering as one HTML file."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

import attrs
import jinja2
from matplotlib.figure import Figure

from multiscale.model.tables import Table
from multiscale.plot.style import rendered
from multiscale.report.explorer import Explorer
from multiscale.report.methods import Methods
from multiscale.version import __version__


@attrs.frozen
class Picture:
    """A drawing, with a caption that says how to read it."""

    draw: Callable[[Figure], object]
    caption: str
    wide: bool = False
    format: Literal["svg", "webp"] = "svg"

    def address(self) -> str:
        """Return the drawing as a data URL."""
        kind = {"svg": "svg+xml", "webp": "webp"}[self.format]
        return f"data:image/{kind};base64,{b64encode(rendered(self.draw, self.format)).decode()}"


@attrs.frozen(kw_only=True)
class Page:
    """A report, from top to bottom.

    Attributes
    ----------
    headline, answer
        What was found, in a line and in a few sentences.
    tables, details
        Tables by their titles. Details come after the explorer, folded.
    layer_pictures
        A picture for each of the explorer's layers, or none at all.
    """

    headline: str
    answer: Sequence[str]
    tables: Mapping[str, Table]
    glossary: Mapping[str, str] = attrs.Factory(dict)
    pictures: Sequence[Picture]
    explorer: Explorer
    layer_pictures: Sequence[Picture] = ()
    details: Mapping[str, Table] = attrs.Factory(dict)
    methods: Methods

    def html(self) -> str:
        """Return the page, with its pictures, data, style and script inside it."""
        templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        return templates.get_template("page.html").render(page=self, version=__version__)

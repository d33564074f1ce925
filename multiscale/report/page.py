"""What a report holds, and its rendering as one HTML file."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal

import attrs
import jinja2
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from multiscale.io.output import FORMULA
from multiscale.model.network import Network
from multiscale.model.tables import Table
from multiscale.plot.style import rendered
from multiscale.report.explorer import Explorer
from multiscale.report.glossary import Term, used
from multiscale.report.methods import Methods
from multiscale.version import __version__

# Each picture is one panel of this many inches across, whose print can be read on a phone.
WIDTH = 4.7


@attrs.frozen
class Picture:
    """A drawing, with a caption that says how to read it."""

    draw: Callable[[Axes], object]
    caption: str
    height: float = 4.0
    format: Literal["svg", "webp"] = "svg"

    def address(self) -> str:
        """Return the drawing as a data URL."""
        kind = {"svg": "svg+xml", "webp": "webp"}[self.format]
        return f"data:image/{kind};base64,{b64encode(rendered(self._on, self.format)).decode()}"

    def _on(self, figure: Figure) -> None:
        figure.set_size_inches(WIDTH, self.height)
        figure.set_layout_engine("constrained")
        self.draw(figure.add_subplot())


@attrs.frozen(kw_only=True)
class Page:
    """A report, from top to bottom.

    Attributes
    ----------
    network, file_name
        What the report is about, as far as that is known.
    headline, advice, answer
        What was found, in a line; what to do; and further sentences.
    tables, details
        Tables by their titles. Details come after the explorer, folded.
    layer_pictures
        The pictures of the explorer's layers, by their titles.
    terms
        A glossary, of which the page prints the terms that it uses.
    """

    network: Network | None
    file_name: str | None
    headline: str
    advice: Sequence[str] = ()
    answer: Sequence[str]
    tables: Mapping[str, Table]
    pictures: Sequence[Picture]
    explorer: Explorer
    layer_pictures: Mapping[str, Picture] = attrs.Factory(dict)
    details: Mapping[str, Table] = attrs.Factory(dict)
    terms: Sequence[Term]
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
        templates.filters["around_code"] = re.compile(r"`([\w.=]+)`").split
        return templates.get_template("page.html").render(
            page=self,
            terms=used(self.terms, " ".join(self._words())),
            formula=FORMULA.pattern.replace(r"\Z", "$"),
            version=__version__,
        )

    def _words(self) -> Iterator[str]:
        yield from (self.headline, *self.advice, *self.answer, *self.methods.paragraphs)
        yield self.network.summary() if self.network else ""
        for title, table in (*self.tables.items(), *self.details.items()):
            yield from table.below
            if table.rows:
                yield from (title, *table.columns, *(cell for row in table.rows for cell in row))
        yield from (each.caption for each in (*self.pictures, *self.layer_pictures.values()))
        for layer in self.explorer.layers:
            yield from layer.words()

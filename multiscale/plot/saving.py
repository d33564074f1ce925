"""Saving a picture by the name of its kind. matplotlib loads only when one is drawn."""

from pathlib import Path
from typing import Any

from multiscale.errors import unknown
from multiscale.io.files import PathLike
from multiscale.io.output import atomic, check_outputs, output_suffix

KINDS = ("overview", "sweep", "nvi", "alluvial", "network", "table", "tree")
SUFFIXES = (".png", ".svg", ".pdf")


def check_picture_path(path: PathLike) -> None:
    """Refuse a path to which no picture can be saved.

    Examples
    --------
    >>> check_picture_path("levels.doc")
    Traceback (most recent call last):
    multiscale.errors.MultiscaleError: Cannot write levels.doc: end its name in one of .png, \
.svg, .pdf.
    """
    output_suffix(path, SUFFIXES)
    check_outputs([path])


def save_picture(
    subject: Any, path: PathLike, *, kind: str = "overview", truth: Any = None
) -> None:
    """Draw a picture and save it. It needs no display.

    Parameters
    ----------
    subject
        A result, a comparison, complexes, or a comparison of finders.
    path
        The file; its suffix chooses PNG, SVG or PDF.
    kind
        "overview", "sweep", "nvi", "alluvial", "network", "table" or "tree". A comparison gets a
        panel for each method. Complexes have an overview only.
    truth
        Known labels, as in `multiscale.score_levels`, to draw the agreement with in a sweep.

    Examples
    --------
    >>> import tempfile
    >>> import multiscale as ms
    >>> result = ms.detect(ms.datasets.karate().network)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_picture(result, f"{folder}/karate.svg", kind="sweep")
    """
    if kind not in KINDS:
        raise unknown("kind of picture", kind, KINDS)
    check_picture_path(path)
    from multiscale.plot.figures import draw_kind
    from multiscale.plot.style import rendered

    suffix = Path(path).suffix.lower()
    picture = rendered(lambda figure: draw_kind(subject, kind, truth, figure), suffix[1:])
    with atomic(path) as draft:
        draft.write_bytes(picture)

"""The report on anything that the package returns."""

from typing import Any

import attrs

from multiscale.complexes.comparison import FinderComparison
from multiscale.complexes.evaluation import Evaluation, evaluate
from multiscale.errors import MultiscaleError
from multiscale.io.files import PathLike
from multiscale.io.output import REPORT_SUFFIXES, check_outputs, output_suffix, write_text
from multiscale.levels.comparison import Comparison
from multiscale.model.complex import Complexes
from multiscale.model.result import Result
from multiscale.plot.subjects import Known
from multiscale.report import complexes, levels
from multiscale.report.page import Page


def write_report(
    subject: Result | Comparison | Complexes | FinderComparison,
    path: PathLike,
    *,
    truth: Any = None,
    reference: Any = None,
) -> None:
    """Write a report: one HTML file that works offline and can be mailed.

    It holds the names of the input files and of every node, but of the edges only pictures.

    Parameters
    ----------
    subject
        What `detect`, `select`, `compare`, `find_complexes` or `compare_finders` returned.
    path
        The file to write, whose name ends in ``.html``.
    truth
        For levels, known labels as in `score_levels`. For complexes, the same as `reference`.
    reference
        For complexes, known ones as in `evaluate`, or the evaluation itself.

    Examples
    --------
    >>> import tempfile
    >>> import multiscale as ms
    >>> network, truth = ms.datasets.karate()
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_report(ms.detect(network), f"{folder}/karate.html", truth=truth)
    """
    if reference is not None:
        if truth is not None:
            raise MultiscaleError("Give `truth` for levels or `reference` for complexes, not both.")
        truth = reference
    check_outputs([path], [truth])
    output_suffix(path, REPORT_SUFFIXES)
    write_text(_page(subject, truth).html(), path)


def _page(subject: object, truth: Any) -> Page:
    if isinstance(subject, Result):
        return levels.result_page(subject, Known.of(truth, subject.sweep))
    if isinstance(subject, Comparison):
        return _of_comparison(subject, truth)
    if isinstance(subject, Complexes):
        return _of_complexes(subject, truth)
    if isinstance(subject, FinderComparison):
        return _of_finders(subject, truth)
    raise MultiscaleError(
        f"There is no report on a {type(subject).__name__}. Pass what `detect`, `select`, `load`, "
        "`compare`, `find_complexes` or `compare_finders` returned."
    )


def _of_comparison(comparison: Comparison, truth: Any) -> Page:
    if truth is not None:
        known = Known.of(truth, next(iter(comparison.results.values())).sweep)
        comparison = attrs.evolve(comparison, truth=list(known.levels))
    return levels.comparison_page(comparison)


def _of_complexes(found: Complexes, truth: Any) -> Page:
    if truth is None:
        return complexes.complexes_page(found, None)
    scores = truth if isinstance(truth, Evaluation) else evaluate(found, truth)
    if [len(match.predicted) for match in scores.matches] != [len(each) for each in found]:
        raise MultiscaleError("This evaluation is of other complexes. Pass the reference instead.")
    return complexes.complexes_page(found, scores)


def _of_finders(comparison: FinderComparison, truth: Any) -> Page:
    if truth is not None:
        raise MultiscaleError("A comparison of finders has its reference. Give no other.")
    return complexes.finders_page(comparison)

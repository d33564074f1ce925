"""The four hooks through which plugins offer their methods."""

import pluggy

PROJECT = "multiscale"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def multiscale_detectors() -> list[type] | None:
    """Return classes that follow `multiscale.contracts.Detector`."""


@hookspec
def multiscale_metrics() -> list[type] | None:
    """Return classes that follow `multiscale.contracts.Metric`."""


@hookspec
def multiscale_finders() -> list[type] | None:
    """Return classes that follow `multiscale.contracts.Finder`."""


@hookspec
def multiscale_evaluators() -> list[type] | None:
    """Return classes that follow `multiscale.contracts.Evaluator`."""

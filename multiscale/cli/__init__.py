"""The ``multiscale`` command. It imports what a job needs only when the job runs."""

from multiscale.cli.program import app, main

__all__ = ["app", "main"]

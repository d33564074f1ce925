"""What the command prints: its answer on stdout, and everything else on stderr."""

import functools
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from multiscale.errors import MultiscaleError
from multiscale.model.values import plain

STDOUT, STDERR = 1, 2


class PartlyWrittenError(MultiscaleError):
    """Some file was refused after the work was done, so there is an answer all the same."""

    def __init__(self, message: str, answer: str) -> None:
        super().__init__(message)
        self.answer = answer


def answering(command: Callable[..., str]) -> Callable[..., None]:
    """Make a command print what it returns. Its files are written by then, even if that fails."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        try:
            with stdout_diverted():
                answer = command(**given)
        except PartlyWrittenError as error:
            print(error.answer, flush=True)
            raise
        print(answer, flush=True)

    return run


@contextmanager
def stdout_diverted() -> Iterator[None]:
    """Send to stderr whatever a plugin prints, from a worker process too."""
    original = os.dup(STDOUT)
    os.dup2(STDERR, STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(original, STDOUT)
        os.close(original)


def paragraphs(*parts: object) -> str:
    """Return the parts that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, map(str, parts)))


def json_text(data: Any) -> str:
    """Return strict JSON in ASCII. NaN and the infinities become null."""
    return json.dumps(plain(data))


def warn(message: str) -> None:
    """Print a message on stderr."""
    print(message, file=sys.stderr, flush=True)

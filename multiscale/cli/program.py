"""The list of commands, and how the process starts and ends."""

import atexit
import gc
import io
import os
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NoReturn

import attrs
import typer
from typer.core import TyperGroup

import multiscale as ms
from multiscale.cli import complexes, levels, listing
from multiscale.cli.flags import Sweeping
from multiscale.cli.groups import with_groups
from multiscale.cli.methods import DetectorCommand, FinderCommand, flag_of
from multiscale.cli.outputs import suffix
from multiscale.cli.presenting import SAVED
from multiscale.cli.printing import answering, stdout_diverted, warn

INTERRUPTED = 130


class Commands(TyperGroup):
    """The commands. A file in the place of one gets the line that was probably meant."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        word = args[0]
        if word not in self.commands and (Path(word).suffix or os.path.lexists(word)):
            command = "report" if suffix(word) == SAVED else "detect"
            ctx.fail(
                f"A command comes before the file. Try: multiscale {command} {shlex.join(args)}"
            )
        return super().resolve_command(ctx, args)


# Without rich, help is quick and no text of the user's is ever read as markup.
app = typer.Typer(
    name="multiscale",
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "token_normalize_func": lambda flag: flag.replace("_", "-"),
    },
)


def _add(command: Callable[..., str], cls: type[DetectorCommand] | None = None) -> None:
    app.command(cls=cls)(with_groups(answering(command)))


_add(levels.detect, DetectorCommand)
_add(levels.select)
_add(levels.compare, DetectorCommand)
_add(complexes.complexes, FinderCommand)
_add(complexes.evaluate)
_add(levels.report)
_add(listing.plugins)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"multiscale {ms.__version__}", flush=True)
        raise typer.Exit


@app.callback(epilog="Start with: multiscale detect edges.csv")
def _before_any(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find the scales at which a network really has communities, and what they are."""
    with stdout_diverted():
        errors = ms.plugins().errors
    if context.invoked_subcommand != "plugins":
        for error in errors:
            warn(" ".join(str(error).split()))


def main() -> None:
    """Run the command line, and exit."""
    # The libraries make many lasting objects. Searching them for garbage, while they load and
    # again at exit, would take a fifth of a small job's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="multiscale")
    except (ms.MultiscaleError, OSError) as error:
        _fail(_with_flags(str(error)))
    except MemoryError:
        _fail("Out of memory. Try fewer --workers, or a lighter method such as rb.")
    except KeyboardInterrupt:
        _abandon()
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            _abandon()
        raise


def _with_flags(message: str) -> str:
    """Spell the API's keywords as flags: `n_scales` becomes --n-scales."""
    for keyword in attrs.fields_dict(Sweeping) | attrs.fields_dict(complexes.Scoring):
        message = message.replace(f"`{keyword}`", flag_of(keyword))
    return message


def _fail(message: str) -> NoReturn:
    warn(f"Error: {message}")
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try again at exit, and report the same failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)


def _abandon() -> NoReturn:
    """Exit at once. A normal exit would wait for threads that may be deep in a library call."""
    with suppress(OSError, KeyboardInterrupt):
        warn("Interrupted.")
        atexit._run_exitfuncs()
        sys.stdout.flush()
    os._exit(INTERRUPTED)

"""The list of commands, and how the process starts and ends."""

import atexit
import io
import os
import sys
from contextlib import suppress
from typing import Annotated, NoReturn

import typer

import multiscale as ms
from multiscale.cli import complexes, levels, listing
from multiscale.cli.groups import with_groups
from multiscale.cli.methods import MethodCommand
from multiscale.cli.printing import warn

INTERRUPTED = 130

# Without rich, help is quick and no text of the user's is ever read as markup.
app = typer.Typer(
    name="multiscale",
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
app.command(cls=MethodCommand)(with_groups(levels.detect))
app.command()(with_groups(levels.select))
app.command(cls=MethodCommand)(with_groups(levels.compare))
app.command(cls=MethodCommand)(with_groups(complexes.complexes))
app.command()(with_groups(complexes.evaluate))
app.command()(with_groups(levels.report))
app.command()(listing.plugins)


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
    if context.invoked_subcommand != "plugins":
        for error in ms.plugins().errors:
            warn(" ".join(str(error).split()))


def main() -> None:
    """Run the command line, and exit."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="multiscale")
    except (ms.MultiscaleError, OSError) as error:
        _fail(str(error))
    except MemoryError:
        _fail("Out of memory. Try fewer --workers, or a lighter method such as rb.")
    except KeyboardInterrupt:
        _abandon()
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            _abandon()
        raise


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

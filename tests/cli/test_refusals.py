"""Bad input gets one message, before any work, and harms no file."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

import multiscale as ms
from multiscale.cli import app

ROOT = Path(__file__).parents[2]
REFUSALS = {
    "detect missing.txt": "missing.txt: Cannot read it",
    "detect [/bold].txt": "[/bold].txt",
    "detect ring.txt --truth clubs": "clubs",
    "detect ring.txt --scales 1,x": "--scales takes numbers",
    "detect ring.txt --weight 3 --no-weight": "contradict",
    "detect ring.txt --save ring.txt": "would replace an input",
    "detect ring.txt --checkpoint ./ring.txt": "would replace an input",
    "detect ring.txt --truth known.txt --save known.txt": "would replace an input",
    "detect karate.graphml -o karate.graphml": "would replace an input",
    "detect ring.txt -o a.msr --checkpoint a.msr": "would replace another output",
    "detect ring.txt -o nowhere/a.csv": "does not exist",
    "detect ring.txt -o a.doc": ".csv",
    "detect ring.txt --save -": "--json",
    "detect ring.txt --plot a.doc": ".png",
    "detect ring.txt --plot a.png --plot-kind aluvial": "'alluvial'",
    "detect ring.txt --plot-kind nvi": "--plot PATH",
    "detect - --truth -": "only one input",
    "compare a.csv -o a.csv": "would replace an input",
    "compare ring.txt --report a.pdf": ".html",
    "compare ring.txt -o a.gmt": ".xlsx",
    "select known.txt --network ring.txt --save ring.txt": "would replace an input",
    "select known.txt": "multiscale detect",
    "select known.txt --directed": "--network",
    "report ring.txt": "not a saved result",
    "report ring.txt --save ring.txt": "would replace an input",
    "complexes ring.txt -o ring.txt": "would replace an input",
    "complexes ring.txt -r known.txt -o known.txt": "would replace an input",
    "complexes ring.txt -m all": "--reference",
    "complexes ring.txt --matches a.csv": "--reference",
    "complexes ring.txt -m all -r known.txt -o a.gmt": ".csv",
    "complexes ring.txt --plot a.png --plot-kind nvi": "overview",
    "evaluate a.csv known.txt --matches a.csv": "would replace an input",
}


@pytest.mark.parametrize("line", REFUSALS)
def test_refused_before_any_work(run, files, monkeypatch, line):
    for job in ("detect", "select", "compare", "find_complexes", "compare_finders", "evaluate"):
        monkeypatch.setattr(ms, job, lambda *_, **__: pytest.fail("the work began"))
    before = {path: path.read_bytes() for path in files.iterdir()}
    done = run(f"{line} --json", 1)
    assert REFUSALS[line] in done.err
    assert done.err.count("\n") == 1
    assert done.out == ""
    assert {path: path.read_bytes() for path in files.iterdir()} == before


@pytest.mark.parametrize(
    ("error", "message"), [(MemoryError(), "Out of memory"), (OSError(28, "No space"), "No space")]
)
def test_the_machines_limits_get_a_message(run, monkeypatch, error, message):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(ms, "detect", fail)
    assert message in run("detect ring.txt", 1).err


def test_the_apis_keywords_are_spelled_as_flags(run):
    assert run("detect ring.txt --n-scales 1", 1).err.startswith("Error: --n-scales takes")


def test_every_flag_that_the_code_names_exists():
    commands = get_command(app).commands.values()
    flags = {f for each in commands for p in each.params for f in p.opts + p.secondary_opts}
    sources = [
        *(ROOT / "multiscale").rglob("*.py"),
        *(ROOT / "plugins").glob("multiscale*/**/*.py"),
    ]
    named = {
        flag
        for path in sources
        if "cli" not in path.relative_to(ROOT).parts
        for flag in re.findall(
            r"(?<![\w!(-])--[a-z][a-z-]+|(?<=\()--[a-z-]+", path.read_text("utf-8")
        )
    }
    assert "--no-header" in named
    assert named <= flags

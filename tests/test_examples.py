"""Every script in examples/ runs. Its first argument is the folder for what it writes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = sorted((Path(__file__).parents[1] / "examples").glob("[!_]*.py"))


def test_there_are_examples():
    assert SCRIPTS


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_example_runs_and_writes_only_where_it_is_told(script, tmp_path):
    here, output = tmp_path / "here", tmp_path / "output"
    here.mkdir()
    environment = os.environ | {"MPLBACKEND": "agg"}
    if data := environment.get("MULTISCALE_DATA"):
        environment["MULTISCALE_DATA"] = str(Path(data).resolve())
    done = subprocess.run(
        [sys.executable, script, output], cwd=here, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip()
    assert not list(here.iterdir())

"""Every snippet of the manual runs: a page at a time, top to bottom, in an empty folder.

`python` blocks share one namespace. In `console` blocks the lines that start with `$ ` run, except
those that set up or check the project itself (see SET_UP).
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^( *)```(python|console)\b.*\n((?s:.*?))^\1```", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)", re.MULTILINE)
SET_UP = re.compile(r"(make|pip|git|cd|source|python3? -m (pip|venv|benchmarks))(\s|$)")


def as_script(page):
    """Return a page as Python. Code keeps its line numbers, so a traceback points into the page."""
    lines = [""] * len(page.splitlines())
    for block in BLOCK.finditer(page):
        indent, language, code = block.groups()
        code = re.sub(rf"(?m)^{indent}", "", code)
        first = page.count("\n", 0, block.start(3))
        if language == "python":
            lines[first : first + code.count("\n")] = code.splitlines()
            continue
        for found in COMMAND.finditer(code):
            command = found[1].replace(".venv/bin/", "")
            if not SET_UP.match(command):
                line = first + code.count("\n", 0, found.start())
                lines[line] = f"__import__('subprocess').run({command!r}, shell=True, check=True)"
    return "\n".join(lines)


def run_page(page, folder):
    script, empty = folder / "page.py", folder / "empty"
    script.write_text(as_script(page), encoding="utf-8")
    empty.mkdir()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "MPLBACKEND": "agg"}
    environment.pop("MULTISCALE_DATA", None)
    return subprocess.run(
        [sys.executable, script], cwd=empty, env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if as_script(page.read_text(encoding="utf-8")).strip()],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_page_runs(page, tmp_path):
    done = run_page(page.read_text(encoding="utf-8"), tmp_path)
    assert done.returncode == 0, done.stderr


def test_blocks_run_in_order_and_a_failing_one_is_noticed(tmp_path):
    page = """
```python
name = "a.txt"
```
```console
$ make no-such-target
$ echo one \\
    two > a.txt
false
```
```text
$ false
```
  ```python
  print(open(name).read())
  ```
```console
$ exit 3
```
"""
    done = run_page(page, tmp_path)
    assert done.stdout.strip() == "one two"
    assert "line 18" in done.stderr
    assert "exit status 3" in done.stderr

"""Every snippet of the manual runs, and prints what the page shows. CONTRIBUTING.md has the rules.

REFRESH_MANUAL=1 writes what was printed into the pages. MANUAL_AT=<commit> runs an earlier manual
against this code instead, without comparing what it prints.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import indent as indented

import pytest

ROOT = Path(__file__).parents[1]
EARLIER = os.environ.get("MANUAL_AT")
BLOCK = re.compile(r"^( *)```(python|console)\b.*\n((?s:.*?))^\1```", re.MULTILINE)
COMMAND = re.compile(r"^ *\$ ((?:.*\\\n)*.*)\n((?:(?! *\$ ).*\n)*)", re.MULTILINE)
OUTPUT = re.compile(r"\s*```text\n((?s:.*?))^ *```", re.MULTILINE)
SET_UP = re.compile(r"(make|pip|git|cd|source|python3? -m (pip|venv|benchmarks))(\s|$)")
NEXT_STEP = "\x1e"  # printed before each block or command


def pages():
    if not EARLIER:
        paths = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
        return {str(path.relative_to(ROOT)): path.read_text(encoding="utf-8") for path in paths}

    def git(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=ROOT, encoding="utf-8")

    names = git("ls-tree", "-r", "--name-only", EARLIER, "README.md", "docs").splitlines()
    return {name: git("show", f"{EARLIER}:{name}") for name in names if name.endswith(".md")}


def steps(page):
    """Yield each step's first line, Python code and indent, and the span of its shown output."""
    mark = f"__import__('sys').stdout.write({NEXT_STEP!r})"
    for block in BLOCK.finditer(page):
        indent, language, code = block.groups()
        if language == "python":
            shown = OUTPUT.match(page, block.end())
            code = re.sub(rf"(?m)^{indent}", "", code)
            line = page.count("\n", 0, block.start())
            yield line, f"{mark}\n{code}", indent, shown and shown.span(1)
            continue
        for found in COMMAND.finditer(page, *block.span(3)):
            command = found[1].replace(".venv/bin/", "")
            if not SET_UP.match(command):
                code = f"{mark}; __import__('subprocess').run({command!r}, shell=True, check=True)"
                line = page.count("\n", 0, found.start())
                yield line, code, indent, found[2].strip() and found.span(2)


def as_script(page):
    """Return a page as Python. Code keeps its line numbers, so a traceback points into the page."""
    lines = [""] * len(page.splitlines())
    for first, code, _, _ in steps(page):
        lines[first : first + len(code.splitlines())] = code.splitlines()
    return "\n".join(lines)


def run_page(page, folder):
    script, empty = folder / "page.py", folder / "empty"
    script.write_text(as_script(page), encoding="utf-8")
    empty.mkdir()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    environment.pop("MULTISCALE_DATA", None)
    command = [sys.executable, "-u", script]
    return subprocess.run(
        command, cwd=empty, env=environment, capture_output=True, encoding="utf-8"
    )


def refreshed(page, stdout):
    """Return the page with what was printed in place of each shown output that differs."""
    outputs = list(zip(steps(page), stdout.split(NEXT_STEP)[1:], strict=True))
    for (_, _, indent, span), printed in reversed(outputs):
        if span:
            printed = indented(printed.rstrip() + "\n", indent)
            pattern = ".*".join(map(re.escape, page[slice(*span)].rstrip().split("...")))
            if not re.fullmatch(pattern, printed.rstrip(), re.DOTALL):
                page = page[: span[0]] + printed + page[span[1] :]
    return page


PAGES = {name: page for name, page in pages().items() if any(steps(page))}


@pytest.mark.parametrize("name", PAGES)
def test_page_runs_and_prints_what_it_shows(name, tmp_path):
    done = run_page(PAGES[name], tmp_path)
    assert done.returncode == 0, done.stderr
    if EARLIER:
        return
    fresh = refreshed(PAGES[name], done.stdout)
    if os.environ.get("REFRESH_MANUAL"):
        (ROOT / name).write_text(fresh, encoding="utf-8")
    else:
        assert PAGES[name] == fresh, "If the change is right, run again with REFRESH_MANUAL=1."


def test_stale_output_is_noticed_and_replaced(tmp_path):
    page = """
```console
$ echo unshown
$ echo one; echo; echo two
one

{}
$ echo took 3 s
took ... s
```
  ```python
  print(1 + 1)
  ```

  ```text
  {}
  ```
"""
    stale, right = page.format("three", 3), page.format("two", 2)
    printed = run_page(stale, tmp_path).stdout
    assert refreshed(stale, printed) == refreshed(right, printed) == right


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
    assert done.stdout.replace(NEXT_STEP, "").strip() == "one two"
    assert "line 18" in done.stderr
    assert "exit status 3" in done.stderr

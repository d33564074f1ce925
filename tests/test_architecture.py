"""Imports point one way, and small jobs stay light."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import multiscale as ms

ROOT = Path(__file__).parents[1]
# A part may import itself and the parts of later rows.
LAYERS = [
    {"__main__"},
    {"cli", "testing", "datasets"},
    {"report"},
    {"plot"},
    {"complexes"},
    {"levels", "communities"},
    {"io"},
    {"engine", "selection"},
    {"optimize"},
    {"registry"},
    {"kinds"},
    {"hookspecs", "options"},
    {"contracts", "parts"},
    {"model"},
    {"errors", "version"},
]
# Selection runs on the engine's workers.
SIDEWAYS = {("selection", "engine")}
# The only exceptions: these methods of a value import, when called, the layer that does their work.
UPWARD_METHODS = {
    "annotate",
    "communities",
    "community_frame",
    "community_table",
    "export",
    "from_labels",
    "nearest",
    "plot",
    "roles",
    "save",
    "to_dict",
    "write_report",
}
PUBLIC_MODULES = {"multiscale.optimize"}
HEAVY = {
    "anndata", "distributed", "igraph", "infomap", "jinja2", "leidenalg", "markov_clustering",
    "matplotlib", "networkx", "numba", "numpy", "pandas", "pyarrow", "scipy", "sklearn",
}  # fmt: skip


def sources(base, package):
    return {
        ".".join(path.relative_to(base).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (base / package).rglob("*.py")
    }


CORE = sources(ROOT, "multiscale")
BUILT_INS = sources(ROOT / "plugins", "multiscale_methods")
MODULES = CORE | BUILT_INS


def nodes_of(module):
    tree = ast.parse(MODULES[module].read_text(encoding="utf-8"))
    for node in tree.body:
        if isinstance(node, ast.ClassDef) and module in CORE:
            node.body = [at for at in node.body if getattr(at, "name", "") not in UPWARD_METHODS]
    return ast.walk(tree)


def imports_of(module):
    """Return our modules that a module imports anywhere, inside functions too."""
    found = set()
    for node in nodes_of(module):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            found |= {name if name in MODULES else node.module for name in inner}
    return found & MODULES.keys()


IMPORTS = {module: imports_of(module) for module in MODULES}


def part_of(module):
    return module.split(".")[1]


def layer_of(module):
    # The facade loads the API's names, so only what stands above the API may use it.
    part = "report" if module == "multiscale" else part_of(module)
    return next(number for number, layer in enumerate(LAYERS) if part in layer)


def test_every_part_has_a_layer():
    assert {part_of(module) for module in CORE.keys() - {"multiscale"}} == set().union(*LAYERS)


def test_imports_point_down():
    def allowed(module, target):
        if layer_of(module) != layer_of(target) or target == "multiscale":
            return layer_of(module) < layer_of(target)
        return part_of(module) == part_of(target) or (part_of(module), part_of(target)) in SIDEWAYS

    pairs = [(module, target) for module in CORE for target in IMPORTS[module] & CORE.keys()]
    assert [pair for pair in pairs if not allowed(*pair)] == []


def test_there_is_no_import_cycle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == MODULES.keys()


def test_the_core_never_imports_a_built_in():
    assert [module for module in CORE if IMPORTS[module] & BUILT_INS.keys()] == []


@pytest.mark.parametrize("module", sorted(BUILT_INS))
def test_built_ins_use_only_what_third_parties_can(module):
    assert IMPORTS[module] & CORE.keys() <= {"multiscale", *PUBLIC_MODULES}
    used = {
        node.attr
        for node in nodes_of(module)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "ms"
    }
    assert used <= set(ms.__all__)


@pytest.mark.parametrize(
    "arguments",
    [
        ["-c", "import multiscale"],
        ["-m", "multiscale", "--help"],
        ["-m", "multiscale", "--version"],
        ["-m", "multiscale", "detect", "--help"],
        ["-m", "multiscale", "plugins"],
        ["-m", "multiscale", "plugins", "--json"],
    ],
    ids=" ".join,
)
def test_small_jobs_import_nothing_heavy(arguments, tmp_path):
    command = [sys.executable, "-X", "importtime", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "multiscale" in imported
    assert not imported & HEAVY

import json
import subprocess
import sys
import tomllib
from importlib.metadata import distribution
from pathlib import Path
from textwrap import dedent

import attrs
import numpy as np
import pytest

import multiscale as ms
from multiscale.kinds import RESERVED

PLUGIN = """
    import attrs
    import multiscale as ms

    @attrs.frozen
    class Count:
        name = "count"
        least: int = 1

        def __call__(self, predicted, reference):
            return {"count": len(predicted)}

    @ms.hookimpl
    def multiscale_evaluators():
        return [Count]
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Return a function that gives the registry as it is with these plugins installed."""

    def registry(**sources):
        for name, source in sources.items():
            (tmp_path / f"{name}.py").write_text(dedent(source))
            info = tmp_path / f"{name}-1.0.dist-info"
            info.mkdir()
            (info / "METADATA").write_text(f"Name: {name}-package\nVersion: 1.0\n")
            (info / "entry_points.txt").write_text(f"[multiscale]\n{name} = {name}\n")
        monkeypatch.syspath_prepend(tmp_path)
        ms.plugins.cache_clear()
        return ms.plugins()

    yield registry
    ms.plugins.cache_clear()
    for module in tmp_path.glob("*.py"):
        sys.modules.pop(module.stem, None)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("stabilty", {}, "Did you mean 'stability'"),
        ("ISIMB", {}, "Did you mean 'isimb'"),
        ("stability", {"from": "directed"}, "Did you mean 'form'"),
        ("stability", {"form": "linearised"}, "Did you mean 'linearized'"),
        ("isimb", {"alpha": 0.5}, "There are none"),
        ("cfinder", {"k": "many"}, "'k' takes int, not 'many'"),
        ("cfinder", {"k": 1}, "'k' must be >= 2"),
    ],
)
def test_a_wrong_name_or_option_is_explained(name, options, message):
    with pytest.raises(ms.MultiscaleError, match=message):
        ms.method(name, **options)


@pytest.mark.parametrize("value", [5, "5", np.int64(5)])
def test_an_option_is_read_as_its_type(value):
    assert ms.method("cfinder", k=value) == ms.method("cfinder", k=5)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_library", "no_such_library"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        (PLUGIN.replace("multiscale_evaluators", "multiscale_evaluator"), "multiscale_evaluator'"),
        (PLUGIN.replace("@ms.hookimpl", ""), "hookimpl"),
        (PLUGIN.replace("evaluators()", "evaluators(extra)"), "extra"),
        (PLUGIN.replace("[Count]", "Count"), "must return a list"),
        (PLUGIN.replace("[Count]", "[Count()]"), "attrs class"),
        (PLUGIN.replace("least", "seed"), "'seed' is reserved"),
        (PLUGIN.replace(" = 1", ""), "'least' needs a default"),
        (PLUGIN.replace("_evaluators", "_detectors"), "prepare"),
        (PLUGIN.replace('= "count"', '= "rb"'), "already used by multiscale-communities"),
    ],
)
def test_a_broken_plugin_is_reported_by_name_and_harms_nothing(load, source, cause):
    built_in = dict(ms.plugins().methods)
    registry = load(a_broken=source, sound=PLUGIN)
    (error,) = registry.errors
    assert (error.plugin, error.source) == ("a_broken", "a_broken-package")
    assert cause in error.message
    assert registry.methods.pop("count").source == "sound-package"
    assert registry.methods == built_in


def test_asking_for_a_missing_method_mentions_what_failed_to_load(load):
    load(broken="import no_such_library")
    with pytest.raises(ms.MultiscaleError, match=r"broken-package.*no_such_library"):
        ms.method("count")


def test_a_plugin_may_extend_a_built_in(load):
    source = """
        import attrs
        import multiscale as ms
        from multiscale_methods.detectors import RB

        @attrs.frozen
        class Mine(RB):
            name = "mine"

        @ms.hookimpl
        def multiscale_detectors():
            return [Mine]
    """
    assert load(extension=source).errors == []
    assert ms.method("mine", optimizer="leidenalg").optimizer == "leidenalg"


def test_an_option_without_a_type_takes_that_of_its_default(load):
    load(untyped=PLUGIN.replace("least: int = 1", 'least = ms.option(default=1, help="")'))
    assert ms.method("count", least="3").least == 3


def test_an_option_may_be_any_object(load):
    load(
        custom=PLUGIN.replace("least: int = 1", "size: 'abc.Callable' = len").replace(
            "import attrs", "import attrs, collections.abc as abc"
        )
    )
    assert ms.method("count", size=max).size is max


def test_registering_again_replaces_only_what_was_registered_at_run_time():
    def evaluator(name):
        return attrs.frozen(type("Mine", (), {"name": name, "__call__": lambda *_: {"one": 1}}))

    ms.register(evaluator("mine"))
    latest = ms.register(evaluator("mine"))
    assert isinstance(ms.method("mine"), latest)
    ms.unregister("mine")
    assert "mine" not in ms.plugins().methods
    with pytest.raises(ms.MultiscaleError, match="already used"):
        ms.register(evaluator("rb"))


def test_every_keyword_beside_which_options_go_is_reserved():
    for function in (ms.sweep, ms.detect, ms.find_complexes):
        code = function.__code__
        assert set(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]) <= RESERVED


def test_listing_imports_no_heavy_library():
    script = (
        "import json, sys, multiscale as ms\n"
        "options = [entry.options for entry in ms.plugins().methods.values()]\n"
        "print(json.dumps([len(options), list(map(str, ms.plugins().errors)), list(sys.modules)]))"
    )
    count, errors, modules = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    heavy = {"numpy", "scipy", "numba", "pandas", "igraph", "networkx", "infomap", "matplotlib"}
    assert count >= 17
    assert (errors, heavy & set(modules)) == ([], set())


def test_the_installed_entry_points_are_those_of_pyproject():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    installed = distribution(project["name"]).entry_points.select(group="multiscale")
    assert {each.name: each.value for each in installed} == project["entry-points"]["multiscale"]

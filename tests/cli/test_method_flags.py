"""Methods and their options, built in or not."""

from typing import ClassVar

import attrs
import pytest

import multiscale as ms


@attrs.frozen
class Probe:
    """Finds [bold]nothing[/]."""

    name: ClassVar[str] = "probe"
    abilities: ClassVar[ms.Abilities] = ms.Abilities(weighted=True)

    max_depth: int = ms.option(default=2, help="How [red]deep[/red].")
    greedy: bool = ms.option(default=True, help="Whether to hurry.")
    sizes: tuple[int, ...] = ms.option(default=(), help="Sizes to keep.")
    output: str = ms.option(default="", help="Shares its name with a flag of the command.")

    def __call__(self, network, rng):
        return []


@pytest.fixture(autouse=True)
def probe():
    ms.register(Probe)
    yield
    ms.unregister("probe")


@pytest.mark.parametrize(
    "line",
    [
        "ring.txt -m probe --max-depth -3 --no-greedy --sizes [1,2]",
        "--no-greedy --max_depth=-3 --sizes=[1,2] ring.txt --method=probe",
        "ring.txt -m probe:max-depth=-3,greedy=false,sizes=[1,2]",
        "ring.txt -mprobe:max_depth=-3:sizes=[1,2] --max-depth 9 --no-greedy",
    ],
)
def test_every_spelling_sets_the_same_options(answer, line):
    expected = {"max_depth": -3, "greedy": False, "sizes": [1, 2], "output": ""}
    assert answer(f"complexes {line}")["options"] == expected


def test_of_a_clash_the_commands_flag_wins(answer):
    assert (
        answer("complexes ring.txt -m probe:output=x --output a.json")["options"]["output"] == "x"
    )
    assert ms.read_complexes("a.json").method == "probe"


def test_a_flag_goes_to_each_method_that_has_it(answer):
    rows = answer("complexes ring.txt -r known.txt -m probe,cfinder,mcode --max-depth 7")["rows"]
    assert [row["method"] for row in rows] == [
        "probe(max_depth=7)",
        "cfinder",
        "mcode(max_depth=7)",
    ]


def test_a_flag_that_is_a_switch_for_one_method_and_a_number_for_another_is_refused(run):
    error = run("complexes ring.txt -r known.txt -m clusterone,mcode --haircut 0.1", 1).err
    assert "clusterone:haircut=" in error


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("detect ring.txt -m stabilty", 1, "Did you mean 'stability'"),
        ("detect ring.txt -m leiden", 1, "use 'rb'"),
        ("compare ring.txt -m Louvain,map", 1, "use 'rb'"),
        ("detect ring.txt -m infomap", 1, "use 'map'"),
        ("ring.txt --seed 1", 2, "Try: multiscale detect ring.txt --seed 1"),
        ("kept.msr", 2, "Try: multiscale report kept.msr"),
        ("detcet ring.txt", 2, "Did you mean 'detect'"),
        ("compare ring.txt --form neither", 1, "Unknown stability form"),
        ("detect ring.txt -m mcode", 1, "'mcode' is a finder"),
        ("detect ring.txt -m rb -m map", 1, "multiscale compare"),
        ("detect ring.txt -m stability --from linearized", 2, "--form"),
        ("detect ring.txt -m stability --form linear", 1, "Did you mean 'linearized'"),
        ("detect ring.txt -m stability:from=linearized", 1, "Did you mean 'form'"),
        ("detect ring.txt --form linearized", 1, "--method stability"),
        ("detect ring.txt --metric arii", 1, "Did you mean 'ari'"),
        ("complexes ring.txt -m probe --max-depth deep", 1, "takes int"),
        ("plugins prob", 1, "Did you mean 'probe'"),
    ],
)
def test_mistakes_get_the_nearest_match(run, line, status, message):
    assert message in run(line, status).err


def test_a_shared_flag_lists_each_methods_choices_and_goes_to_those_that_offer_it(run, answer):
    help = " ".join(run("compare --help").out.split())
    assert "For stability (normalized | combinatorial | linearized | directed;" in help
    assert "For map (linearized | exact;" in help
    compared = answer("compare ring.txt -m stability,map --form combinatorial --n-scales 3")
    assert list(compared["results"]) == ["stability(form=combinatorial)", "map"]


def test_help_and_listing_show_options_as_typed(run):
    assert "How [red]deep[/red]." in run("complexes -m probe --help").out
    listed = run("plugins probe").out
    assert "Finds [bold]nothing[/]." in listed
    assert "--max-depth (int; default 2) How [red]deep[/red]." in listed


def test_listing_as_json(answer):
    assert {each["name"] for each in answer("plugins")["methods"]} == ms.plugins().methods.keys()
    assert {each["kind"] for each in answer("plugins metrics")["methods"]} == {"metric"}
    (probe,) = answer("plugins probe")["methods"]
    assert (probe["kind"], probe["source"]) == ("finder", "registered at run time")
    assert probe["abilities"]["weighted"]
    assert probe["options"][0]["default"] == 2

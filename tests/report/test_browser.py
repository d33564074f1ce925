"""The report as a reader uses it, in headless Chromium."""

import csv
import shutil
import unicodedata
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import multiscale as ms
from multiscale.io.output import guarded
from plot.subjects_to_show import MARKUP, awkward_names, cliques, corner_cases, result_of

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

PHONE = {"width": 390, "height": 800}
LONG = "SWR1 chromatin remodelling complex, " + "with-a-name-that-goes-on" * 4
RISKY = ["=1+1", "+cmd", "-2", "@sum", " =x", "'=y", 'a"b,c', "007", "two\nlines"]


def genes():
    rng = np.random.default_rng(0)
    names = [*RISKY, "Éloïse", "Straße", *(f"Gene{at}" for at in range(11, 1400))]
    return result_of([rng.integers(300, size=1400), rng.integers(2, size=1400)], nodes=names)


def family():
    """Return complexes in which C1 holds C2, which holds C3, and C4 overlaps them."""
    groups = ["abcdefgh", "abcde", "abc", "exy"]
    network = ms.as_network([pair for g in [*groups, "zy"] for pair in combinations(g, 2)])
    found = [ms.Complex(g, 1.0, q_value=0.01, name=f"C{n}") for n, g in enumerate(groups, 1)]
    return ms.Complexes(complexes=tuple(found), network=network, method="cfinder")


def two_modes():
    users, items = np.array([(u, i) for u in range(8) for i in range(4) if u // 4 == i // 2]).T
    network = ms.Network.from_two_modes(
        range(8), range(4), users, items, mode_names=("user", "item")
    )
    return result_of([[0] * 4 + [1] * 4 + [0, 0, 1, 1]], network)


def compared():
    ring, nodes = cliques(range(16)), np.arange(16)
    levels = {"a": [nodes // 4, nodes // 8], "b(option=" + "long" * 12 + ")": [nodes // 8]}
    return ms.Comparison(ring, {k: result_of(v, ring) for k, v in levels.items()}, [nodes // 8], {})


SUBJECTS = {
    "genes": lambda: (genes(), None),
    "awkward": lambda: (awkward_names(), None),
    "two modes": lambda: (two_modes(), None),
    "no level": lambda: (corner_cases()["no level"], None),
    "comparison": lambda: (compared(), None),
    "complexes": lambda: (family(), {LONG: set("abcdz"), "Other": set("exy")}),
    "finders": lambda: (
        ms.compare_finders(
            cliques([MARKUP, *"bcdefgh"]),
            {MARKUP: set("efgh")},
            ["cfinder", ms.method("cfinder", k=5)],
        ),
        None,
    ),
}


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not found:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-background-networking"]
        yield driver.chromium.launch(executable_path=found, args=flags)


@pytest.fixture
def opened(browser, tmp_path_factory):
    """Open a subject's report. Afterwards, check that it fetched nothing and logged nothing."""
    page = browser.new_page(offline=True, permissions=["clipboard-read", "clipboard-write"])
    requests, noise = [], []
    page.on("request", lambda request: requests.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, noise.append)

    def open_report(name):
        path = tmp_path_factory.getbasetemp() / f"{name}.html"
        if not path.exists():
            subject, truth = SUBJECTS[name]()
            ms.write_report(subject, path, truth=truth)
        page.goto(path.as_uri())
        page.wait_for_selector("#waiting", state="detached")
        return page

    yield open_report
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    page.close()
    assert len({url.partition("#")[0] for url in requests if not url.startswith("data:")}) == 1
    assert not noise


def rows(page, where):
    lines = page.locator(f"{where} tbody tr").all_inner_texts()
    return [[cell.strip() for cell in line.split("\t")] for line in lines]


def members(page):
    return set(page.locator("#group > .names span").all_text_contents())


def copied(page, name):
    page.evaluate("document.getElementById('told').textContent = ''")
    page.get_by_role("button", name=name).click()
    expect(page.locator("#told")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def find(page, text):
    page.fill("#search", text)
    page.press("#search", "Enter")


def test_picking_a_level_and_opening_a_community(opened):
    result, page = awkward_names(), opened("awkward")
    for number, level in enumerate(result.levels, 1):
        page.get_by_role("button", name=f"Level {number} ").first.click()
        expect(page.locator("#views figure:visible")).to_have_attribute(
            "data-layer", f"Level {number}"
        )
        expect(page.locator("#groups tbody tr")).to_have_count(level.n_communities)
        for label, community in enumerate(level.partition.communities()):
            page.locator("#groups tbody a").nth(label).press("Enter")
            assert members(page) == set(map(str, community))
    assert rows(page, "#group details:first-of-type") == [
        [label, "part of this one", "4", "4"] for label in "23"
    ]


def test_copy_gives_every_member_and_a_drag_gives_bare_names(opened):
    level, page = genes().levels[1], opened("genes")
    outside = set(level.partition.communities()[level.partition.labels[RISKY.index("two\nlines")]])
    wanted = set(level.partition.nodes) - outside
    find(page, max(wanted))
    page.get_by_role("button", name="Level 2 ").first.click()
    assert len(members(page)) < len(wanted)
    assert sorted(copied(page, "Copy all members").split("\n")) == sorted(wanted)
    page.locator("#group > button:visible").click()
    assert members(page) == wanted

    names = page.locator("#group .names span")
    names.first.scroll_into_view_if_needed()
    start, stop = names.nth(0).bounding_box(), names.nth(4).bounding_box()
    page.mouse.move(start["x"] + 1, start["y"] + start["height"] / 2)
    page.mouse.down()
    page.mouse.move(stop["x"] + stop["width"] - 1, stop["y"] + stop["height"] / 2, steps=3)
    page.mouse.up()
    assert page.evaluate("String(getSelection())").split("\n") == names.all_text_contents()[:5]


def test_the_methods_are_copied_with_numbered_references(opened):
    page = opened("complexes")
    text = copied(page, "Copy text and references")
    assert text.startswith(page.locator("blockquote p").first.inner_text())
    assert "\n[1] Palla G" in text
    assert "\n[2] Nepusz T" in text


def test_downloads_are_whole_and_keep_text_as_text(opened):
    level, page = genes().levels[0], opened("genes")
    listed = downloaded(page, page.get_by_role("button", name="Download all members"))
    assert listed[0] == ["community", "node", "confidence"]
    expected = {guarded(node): str(label) for node, label in level.partition.to_dict().items()}
    assert {node: label for label, node, _ in listed[1:]} == expected
    assert "'=1+1" in expected
    table = downloaded(page, page.get_by_role("button", name="Download CSV of Level 1", exact=True))
    assert [int(row[1]) for row in table[1:]] == level.partition.sizes.tolist()
    assert len(table) > len(rows(page, "#groups")) + 1
    levels = downloaded(page, page.locator("[data-csv=Levels]"))
    assert [row[:2] for row in levels[1:]] == [["1", str(level.n_communities)], ["2", "2"]]
    assert page.locator("table").count() == page.get_by_text("Download CSV").count() - 1


def test_a_search_opens_the_nodes_community_and_marks_it(opened):
    result, page = genes(), opened("genes")
    spellings = {
        "Gene899": " gene899 ",
        "Éloïse": unicodedata.normalize("NFD", "éloÏse"),
        "Straße": "STRASSE",
        "Gene17": "Ｇene17",
    }
    for name, typed in spellings.items():
        page.fill("#search", typed)
        expect(page.locator("#group mark")).to_have_text(name)
        assert name in members(page)
        assert members(page) in result.levels[0].communities()
    at = result.nodes.index(name)
    assert rows(page, "#node")[:2] == [
        [
            f"community {level.partition.labels[at]}",
            f"Level {number}",
            str(level.partition.sizes[level.partition.labels[at]]),
            f"{level.confidence[at]:.2f}",
        ]
        for number, level in enumerate(result.levels, 1)
    ]
    page.fill("#search", "absent")
    expect(page.locator("#found")).to_contain_text("No name")
    expect(page.locator("#node")).to_be_empty()


def test_what_is_open_survives_a_reload_a_jump_and_the_back_button(opened):
    page, heading = opened("genes"), "#group h3"
    find(page, "ene139")  # several names hold this, and Enter takes the first
    first = page.inner_text(heading)
    page.locator("#node a[href*='Level+2']").click()
    second = page.inner_text(heading)
    assert second.startswith("Level 2")
    page.get_by_role("link", name="Methods").click()
    page.wait_for_url("**#list=Level+2*")
    page.reload()
    expect(page.locator(heading)).to_have_text(second)
    expect(page.locator("#group mark")).to_have_text("Gene139")
    page.go_back()
    page.go_back()
    expect(page.locator(heading)).to_have_text(first)
    page.goto(page.url.partition("#")[0] + "#list=Level+1&open=250")
    expect(page.locator("#groups [aria-current] a")).to_have_text("250")
    assert rows(page, "#groups")[0][0] == "200"
    page.get_by_role("button", name="Show earlier").click()
    assert [row[0] for row in rows(page, "#groups")][:251] == [*map(str, range(251))]


def test_the_keyboard_goes_from_a_community_to_its_members_and_back(opened):
    page = opened("genes")
    page.locator("#layers button").last.focus()
    for key in ("Tab", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_text("Level 1: community 2")
    stops = []
    while "Back to the list" not in stops and len(stops) < 12:
        expect(page.locator(":focus")).to_be_in_viewport()
        page.keyboard.press("Tab")
        stops.append(page.locator(":focus").text_content())
    first_member = page.locator("#group .names span").first.text_content()
    assert stops[:3] == ["Copy", "Download CSV", first_member]
    page.keyboard.press("Enter")
    expect(page.locator("#groups a:focus")).to_have_text("2")


def test_a_complex_shows_its_tree_and_its_match(opened):
    page = opened("complexes")
    find(page, "c2")
    assert page.locator("#tree > li > a").all_inner_texts() == ["C1"]
    assert page.locator("#tree li:has(> b) a").all_inner_texts() == ["C3"]
    assert rows(page, "#group details:first-of-type") == [["C4", "overlaps", "3", "1"]]
    expect(page.locator("#match a")).to_have_text(LONG)
    parts = [copied(page, f"Copy {part}") for part in ("Shared", "Missing", "Extra")]
    assert parts == ["a\nb\nc\nd", "z", "e"]
    find(page, "swr1 CHROMATIN")
    expect(page.locator("#match a")).to_have_text("C2")
    assert copied(page, "Copy Missing") == "z"


def test_two_modes_keep_their_own_names(opened):
    page = opened("two modes")
    page.fill("#search", "2")
    page.get_by_role("button", name="2 (item)").click()
    assert [copied(page, f"Copy {mode}").split() for mode in ("user", "item")] == [
        ["7", "6", "5", "4"],
        ["3", "2"],
    ]
    page.reload()
    expect(page.locator("#node h3")).to_have_text("Where 2 (item) is")


def test_a_name_that_looks_like_markup_is_shown_as_text(opened):
    page = opened("awkward")
    find(page, "<img src=x>")
    page.reload()
    expect(page.locator("#group mark")).to_have_text(MARKUP)
    page.fill("#search", "<img src=y>")
    expect(page.locator("#found")).to_contain_text("<img src=y>")
    expect(page.locator("img:not([src^='data:'])")).to_have_count(0)


def test_finders_can_be_browsed_even_if_one_found_nothing(opened):
    page = opened("finders")
    assert [MARKUP, "1.00"] in [row[2:4] for row in rows(page, "#groups")]
    page.fill("#search", "h")
    expect(page.locator("#node")).to_contain_text("cfinder(k=5): it is in no complex")
    page.locator("#layers").get_by_role("button", name="k=5").click()
    expect(page.locator("#groups")).to_have_text("There are no complexes.")


@pytest.mark.parametrize("name", ["awkward", "no level", "comparison", "complexes", "finders"])
def test_each_kind_of_page_fits_a_phone_and_passes_axe(opened, name):
    from axe_playwright_python.sync_playwright import Axe

    page = opened(name)
    page.set_viewport_size(PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    if page.locator("#search").count():
        for text in ("x" * 300, "1" if name == "comparison" else "e"):
            find(page, text)
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        box = page.locator("#groups tbody a").first.bounding_box()
        assert min(box["width"], box["height"]) >= 24
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    # No drawing shrinks by more than a quarter, so its print stays near the size it was set in.
    drawings = page.locator("img[src^='data:image/svg']:visible")
    assert min(drawings.evaluate_all("(all) => all.map((i) => i.width / i.naturalWidth)")) > 0.75
    assert [each["id"] for each in Axe().run(page).response["violations"]] == []

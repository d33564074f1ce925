"""The report as a reader uses it, in headless Chromium."""

import shutil

import numpy as np
import pytest

import multiscale as ms
from plot.subjects_to_show import MARKUP, awkward_names, cliques, result_of

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not found:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found, args=["--disable-gpu"])


@pytest.fixture
def opened(browser, tmp_path):
    """Open a subject's report. Afterwards, check that it fetched nothing and logged nothing."""
    path, page, noise = tmp_path / "report.html", browser.new_page(offline=True), []
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, noise.append)

    def open_report(subject, **keywords):
        ms.write_report(subject, path, **keywords)
        page.goto(path.as_uri())
        page.wait_for_selector("#waiting", state="detached")
        return page

    yield open_report
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    page.close()
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert not noise


def rows(page, where):
    lines = page.locator(f"{where} tbody tr").all_inner_texts()
    return [[cell.strip() for cell in line.split("\t")] for line in lines]


def members(page):
    chips = page.locator("#group .chips button")
    return set(chips.evaluate_all("(chips) => chips.map((chip) => chip.firstChild.data)"))


def test_picking_a_level_and_opening_a_community(opened):
    result = awkward_names()
    page = opened(result)
    expect(page.locator("#layers [aria-pressed=true]")).to_contain_text("Level 2")
    for number, level in enumerate(result.levels, 1):
        page.get_by_role("button", name=f"Level {number}").click()
        expect(page.locator("#views img:visible")).to_have_count(1)
        expect(page.locator("#views img").nth(number - 1)).to_be_visible()
        expect(page.locator("#groups tbody tr")).to_have_count(level.n_communities)
        for label, community in enumerate(level.partition.communities()):
            page.locator("#groups tbody button").nth(label).press("Enter")
            assert members(page) == set(map(str, community))
    assert rows(page, "#group") == [["Level 1", "2 (4)3 (4)"]]


def test_searching_shows_a_node_across_levels(opened):
    rng = np.random.default_rng(0)
    names = [f"Gene{at}" for at in range(900)]
    result = result_of([rng.integers(300, size=900), rng.integers(2, size=900)], nodes=names)
    page = opened(result)
    for at in (1, 17, 899):
        page.fill("#search", f" gene{at} ")
        expect(page.locator("#node h3")).to_have_text(f"Node Gene{at}")
        assert rows(page, "#node") == [
            [
                f"Level {number}",
                str(level.partition.labels[at]),
                str(level.partition.sizes[level.partition.labels[at]]),
                f"{level.confidence[at]:.2f}",
            ]
            for number, level in enumerate(result.levels, 1)
        ]
    page.locator("#node button").last.click()
    while (more := page.locator("#group .more")).is_visible():
        more.click()
    assert members(page) in result.levels[1].partition.communities()
    assert "Gene899" in members(page)
    page.fill("#search", "absent")
    expect(page.locator("#hits")).to_contain_text("No node")
    expect(page.locator("#node")).to_be_empty()


def test_a_name_that_looks_like_markup_is_shown_as_text(opened):
    page = opened(awkward_names())
    assert MARKUP in members(page)
    page.fill("#search", "<img src=x>")
    expect(page.locator("#node h3")).to_have_text(f"Node {MARKUP}")
    page.fill("#search", "<img src=y>")
    expect(page.locator("#hits")).to_contain_text("<img src=y>")
    expect(page.locator("img:not([src^='data:'])")).to_have_count(0)


def test_finders_can_be_browsed_even_if_one_found_nothing(opened):
    network = cliques([MARKUP, *"bcdefgh"])
    methods = ["cfinder", ms.method("cfinder", k=5)]
    page = opened(ms.compare_finders(network, {MARKUP: set("efgh")}, methods))
    assert f"{MARKUP} (1.00)" in [row[-2] for row in rows(page, "#groups")]
    page.fill("#search", "h")
    assert [row[2] for row in rows(page, "#node")] == ["4", ""]
    page.get_by_role("button", name="k=5").click()
    expect(page.locator("#groups tbody tr")).to_have_count(0)

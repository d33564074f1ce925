import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import attrs
import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.collections import EllipseCollection, PathCollection
from matplotlib.figure import Figure
from sklearn.metrics import mutual_info_score, normalized_mutual_info_score

import multiscale as ms
from multiscale.plot import curves, flows, placement
from plot.subjects_to_show import FORMULA, awkward_names, cliques, corner_cases, result_of

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
FINE, COARSE = np.arange(16) // 4, np.arange(16) // 8


@pytest.fixture(scope="module")
def result():
    return result_of([FINE, COARSE], cliques(range(16)), scales=[32, 16, 8, 4, 2, 1])


def svg_texts(subject, folder, **keywords):
    ms.plot.save_picture(subject, folder / "picture.svg", **keywords)
    root = ElementTree.parse(folder / "picture.svg")
    return [element.text for element in root.iterfind(".//{*}text")]


def test_the_sweep_shows_the_counts_and_shades_each_level(result):
    ax = ms.plot.sweep(result, ax=Figure())
    curve, *bands = ax.patches
    assert curve.get_data().values.tolist() == [16, 4, 4, 2, 2, 1]
    for band, inside in zip(bands, ([16, 8], [4, 2]), strict=True):
        offsets = result.sweep.positions - band.get_x()
        covered = (offsets > 0) & (offsets < band.get_width())
        assert result.sweep.scales[covered].tolist() == inside


def test_the_sweep_leads_with_robustness_and_stars_the_best_level(result):
    curve = np.array([0.1, 0.9, 0.8, 0.7, 0.6, 0.2])
    chosen = attrs.evolve(result, robustness_curve=curve, best_number=1)
    ax = ms.plot.sweep(chosen, ax=Figure())
    drawn = {line.get_label(): list(line.get_ydata()) for line in ax.lines}
    assert drawn == {"robustness": curve.tolist(), "best level": [0.9], "level": [0.7]}
    assert ax.figure.axes[1].patches[0].get_data().values.tolist() == [16, 4, 4, 2, 2, 1]
    assert ms.plot.network(chosen, ax=Figure()).get_title("left").startswith("Level 1")


@pytest.mark.parametrize("name", ["sharpened", "imported-alone", "no-level"])
def test_results_of_format_1_draw(name):
    old = ms.load(Path(__file__).parents[1] / f"io/fixtures/format-1/{name}.msr")
    assert ms.plot.sweep(old, ax=Figure()).get_ylabel() == "communities"
    assert len(ms.plot.levels(old, ax=Figure()).axes) == max(1, len(old.levels))
    assert len(ms.plot.tree(old, ax=Figure()).collections) == 2 * bool(old.communities)


def test_the_tree_has_a_bar_over_the_scales_of_each_community():
    found = ms.detect(ms.datasets.h_network().network).communities
    ax, sweep = found.plot(ax=Figure()), found.sweep
    cells = np.array([path.vertices[:4] for path in ax.collections[0].get_paths()])
    middles, heights = cells.mean(axis=1), np.ptp(cells[:, :, 1], axis=1)
    for row, each in enumerate(found):
        own = middles[:, 1].round() == row
        assert middles[own, 0] == pytest.approx(sweep.positions[slice(*each.span)])
        assert (heights[own] > heights.mean()).all() == (len(each) == 64)
    assert ax.get_yticklabels()[1].get_text() == "C2  (16)"
    assert len(ax.collections[1].get_segments()) == 16


def test_positions_come_in_order_or_by_name(result):
    places = np.random.default_rng(0).normal(size=(16, 2))
    by_name = {node: places[node] for node in reversed(range(16))}
    for positions in (places, by_name, pd.DataFrame(by_name).T):
        ax = ms.plot.network(result, positions=positions, ax=Figure())
        assert np.array_equal(ax.collections[1].get_offsets(), places)


@pytest.mark.parametrize(
    ("positions", "cause"),
    [
        ({0: (1, 2)}, "lacks 15 nodes, such as 1"),
        (np.zeros((3, 2)), r"shape \(3, 2\)"),
        (np.full((16, 2), np.nan), "0 is at"),
        ("umap", "as numbers"),
    ],
)
def test_unusable_positions_are_refused(result, positions, cause):
    with pytest.raises(ms.MultiscaleError, match=cause):
        ms.plot.network(result, positions=positions, ax=Figure())


def test_agreement_is_the_nmi_on_the_labelled_nodes(result):
    truth = {node: node % 8 // 3 for node in range(12)}
    twin = ms.plot.sweep(result, truth=truth, ax=Figure()).figure.axes[1]
    expected = [
        normalized_mutual_info_score(list(truth.values()), partition.labels[:12])
        for partition in result.sweep.partitions
    ]
    assert twin.patches[0].get_data().values == pytest.approx(expected)


def test_a_comparison_keeps_its_unlabelled_nodes_out(result):
    truth = np.where(np.arange(16) % 4, FINE, -1)
    comparison = ms.Comparison(result.network, {"only": result}, [truth], {})
    twin = ms.plot.side_by_side(comparison, ax=Figure()).axes[1]
    assert twin.patches[0].get_data().values[1] == 1


def test_the_matrix_is_the_nvi(result):
    drawn = ms.plot.nvi_matrix(result, ax=Figure()).collections[0].get_array()
    joint_entropy = mutual_info_score(FINE, FINE)
    assert drawn[1, 3] == pytest.approx(1 - mutual_info_score(FINE, COARSE) / joint_entropy)
    assert drawn[1, 2] == 0


def test_the_matrix_of_a_long_sweep_says_that_it_is_a_sample():
    sweep = ms.Sweep.from_labels([FINE] * 150)
    ax = ms.plot.nvi_matrix(sweep, ax=Figure())
    assert f"({curves.MOST_SCALES} of 150)" in ax.get_title("left")


@pytest.mark.parametrize(
    ("scales", "position"),
    [
        (np.geomspace(5e4, 1e-7, 60), lambda gamma: -np.log(gamma)),
        (1 - np.geomspace(0.9, 1e-7, 60), lambda alpha: -np.log1p(-alpha)),
        (np.geomspace(1.001, 1.002, 20), np.log),
        (np.array([0.9, 0.99, 0.9999]), lambda alpha: -np.log1p(-alpha)),
    ],
)
def test_each_tick_names_the_scale_at_its_place(scales, position):
    sweep = ms.Sweep.from_labels([FINE] * len(scales))
    sweep = attrs.evolve(sweep, scales=scales, positions=position(scales))
    ax = ms.plot.sweep(sweep, ax=Figure())
    named = np.array([float(label.get_text().replace(",", "")) for label in ax.get_xticklabels()])
    assert len(named) >= 3
    assert position(named) == pytest.approx(ax.get_xticks(), abs=0.01 * np.ptp(sweep.positions))


@given(st.lists(st.tuples(st.integers(0, 80), st.integers(0, 5)), min_size=1, max_size=300))
def test_alluvial_blocks_account_for_every_community_and_never_overlap(pairs):
    fine, coarse = np.array(pairs).T
    column = flows.Column.of(fine, flows.Column.of(coarse, None))
    tops, heights = column.extents()
    assert column.counts.sum() == len(set(fine))
    assert (tops[1:] >= (tops + heights)[:-1]).all()
    assert -1e-9 <= tops[0] < tops[-1] + heights[-1] <= 1 + 1e-9
    for block, community in enumerate(column.communities):
        if community != flows.POOLED:
            assert ((column.blocks == block) == (fine == community)).all()


def test_nodes_look_alike_only_within_a_community():
    labels = np.arange(160) // 4
    ax = ms.plot.network(result_of([labels], cliques(range(160))), ax=Figure())
    looks = [
        (shape, tuple(colour))
        for shape, dots in enumerate(ax.collections)
        if isinstance(dots, PathCollection)
        for colour in dots.get_facecolors()
    ]
    assert [looks.count(look) for look in set(looks)] == [4] * 40


@pytest.mark.parametrize("n", range(12, 44, 4))
def test_a_ring_of_cliques_is_laid_out_with_no_stray_node(n):
    ring = cliques(range(n))
    points, (tails, heads, _) = placement.spring_points(ring.adjacency, np.zeros(n)), ring.edges()
    lengths = np.abs(points[tails] - points[heads])
    assert lengths.max() < 2 * np.median(lengths)


def test_names_do_not_cover_each_other():
    crowded = result_of([np.arange(48) // 24], cliques([f"a name {n}" for n in range(48)], 24))
    ax = ms.plot.network(crowded, ax=Figure())
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert len(boxes) > 10
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


@pytest.mark.parametrize("counts", [(3, 1), (850, 193), (1000, 1), (2000, 1900)])
def test_the_axis_of_counts_has_several_labels(counts):
    ax = ms.plot.sweep(ms.Sweep.from_labels([np.arange(2000) % k for k in counts]), ax=Figure())
    low, high = ax.get_ylim()
    assert 3 <= sum(low <= tick <= high for tick in ax.get_yticks()) <= 10


def test_a_large_network_is_drawn_by_community():
    nodes = np.arange(4000)
    large = result_of([nodes // 4, nodes // 8], ms.Network.from_edges(nodes, nodes[1:], nodes[:-1]))
    ax = ms.plot.network(large, 1, ax=Figure())
    (discs,) = (each for each in ax.collections if isinstance(each, EllipseCollection))
    assert len(discs.get_offsets()) == 100
    assert "10.0% of the nodes" in ax.texts[-1].get_text()
    assert "6 largest" in ms.plot.alluvial(large, ax=Figure()).get_title("left")


@given(st.lists(st.integers(1, 400), min_size=2, max_size=30))
def test_discs_do_not_cover_each_other(sizes):
    radii = np.sqrt(sizes)
    ties = cliques(range(len(sizes)), 2).adjacency
    centres = placement.disc_centres(radii, ties)
    room = np.abs(centres[:, None] - centres) / (radii[:, None] + radii)
    assert room[~np.eye(len(sizes), dtype=bool)].min() > 0.9


@pytest.mark.parametrize("level", [0, 3, "1", 1.5])
def test_a_missing_level_is_refused(result, level):
    with pytest.raises(ms.MultiscaleError, match="2 levels, numbered from 1"):
        ms.plot.network(result, level, ax=Figure())


@pytest.mark.parametrize("name", corner_cases())
def test_corner_cases_draw(name, tmp_path):
    case = corner_cases()[name]
    assert "Distance between scales" in svg_texts(case, tmp_path)
    assert ("No level was found." in svg_texts(case, tmp_path, kind="alluvial")) != bool(
        case.levels
    )
    assert any("across scales" in text for text in svg_texts(case, tmp_path, kind="tree"))
    titles = svg_texts(case, tmp_path, kind="network")
    assert sum(text.startswith("Level ") for text in titles) == len(case.levels)


def test_users_text_stays_text(tmp_path):
    result = awkward_names()
    assert {FORMULA, "酵母", "bell "} <= set(svg_texts(result, tmp_path, kind="network"))
    renamed = attrs.evolve(result, sweep=attrs.evolve(result.sweep, parameter=FORMULA))
    texts = svg_texts({FORMULA: renamed}, tmp_path)
    assert sum(FORMULA in text for text in texts) == 2


def test_complexes_are_drawn_with_their_members(tmp_path):
    found = ms.find_complexes(cliques([FORMULA, *"bcdefgh"]), "cfinder")
    assert {FORMULA, "h", "C2: 4 members"} <= set(svg_texts(found, tmp_path))
    assert "Nothing was found." in svg_texts(found[:0], tmp_path)
    with pytest.raises(ms.MultiscaleError, match="Ask for the overview"):
        ms.plot.save_picture(found, tmp_path / "x.png", kind="sweep")


@pytest.mark.parametrize(
    ("suffix", "start"), [("PNG", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<")]
)
def test_saving_is_repeatable_and_leaves_matplotlib_alone(result, tmp_path, suffix, start):
    before, paths = mpl.rcParams.copy(), [tmp_path / f"{name}.{suffix}" for name in "ab"]
    for path in paths:
        ms.plot.save_picture(result, path, kind="network")
    assert paths[0].read_bytes().startswith(start)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert dict.items(mpl.rcParams) == dict.items(before)


def test_panels_stay_inside_the_axes_that_they_are_given(result):
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert ms.plot.sweep(result, ax=left) is left
    assert ms.plot.levels(result, ax=right) is figure
    assert [ax.get_position().x0 > 0.5 for ax in figure.axes] == [False, True, True]


def test_a_refusal_leaves_the_old_file(result, tmp_path):
    path = tmp_path / "old.png"
    path.write_text("old")
    with pytest.raises(ms.MultiscaleError, match="Did you mean 'alluvial'"):
        ms.plot.save_picture(result, path, kind="aluvial")
    with pytest.raises(ms.MultiscaleError, match="not a Network"):
        ms.plot.save_picture(result.network, path)
    with pytest.raises(ms.MultiscaleError, match="does not exist"):
        ms.plot.check_picture_path(tmp_path / "missing" / "new.png")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("old.png", "old")]


def test_checking_a_path_loads_no_matplotlib(tmp_path):
    code = "import sys, multiscale as m; m.plot.check_picture_path('a.png'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "matplotlib" not in loaded.split()

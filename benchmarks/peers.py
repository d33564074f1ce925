"""Sweeps beside the peers: the same networks, scales, tries and cores."""

import statistics

import multiscale as ms
from benchmarks import contestants
from benchmarks.common import generated, measure, print_head, print_row, real
from multiscale.engine.ordering import Ordering

COLUMNS = ("Network", "Scales × tries", "Ours", "Peer", "Peer's run", "Ratio", "Our quality")


def race(name, network, method, peers, *, n_scales=60, tries=1):
    """Print a row for each peer, and return the ratios of their times to ours."""
    scales = ms.sweep(network, method, n_scales=n_scales, tries=1).scales
    own = measure(contestants.ours, method, network, scales, tries)
    prepared, ratios = method.prepare(network), {}
    # NetworKit's ParallelLeiden sometimes never ends.
    title, limit = f"{name}, {network.n_nodes:,} nodes", 30 + 300 * own.seconds
    for peer, contestant in peers.items():
        try:
            other = measure(*contestant, network, scales, tries, limit=limit)
        except TimeoutError:
            print_row(title, f"{n_scales} × {tries}", own, peer, f"over {limit:.0f} s", "", "")
            continue
        ratios[peer] = other.seconds / own.seconds
        quality = _quality(prepared, scales, own.answer, other.answer) if other.answer else ""
        print_row(title, f"{n_scales} × {tries}", own, peer, other, f"{ratios[peer]:.1f}×", quality)
    return ratios


def _quality(prepared, scales, own, other):
    """Compare the best partition at each scale, by the detector's own objective."""
    if not hasattr(prepared, "quality"):
        ari = ms.method("ari")
        mean = statistics.mean(ari(a, b) for (a,), (b,) in zip(own, other, strict=True))
        return f"mean ARI {mean:.3f}"
    ours, theirs = (
        statistics.mean(
            max(prepared.quality(ms.Partition(labels).labels, scale) for labels in tries)
            for scale, tries in zip(scales, answer, strict=True)
        )
        for answer in (own, other)
    )
    return f"{(ours - theirs) / abs(theirs):+.2%}"


def rb():
    """RB against igraph and NetworKit."""
    networks = {"LFR": generated(1000), "LFR ": generated(100_000)} | real(
        BioGRID="ppi/biogrid_yeast_physical_unweighted.txt",
        Cora="labelled/cora_full.edges",
        CondMat="labelled/CA-CondMat.txt",
        DBLP="labelled/dblp.csv.gz",
    )
    peers = {
        "igraph": (contestants.igraph_leiden,),
        "NetworKit PLM": (contestants.networkit_sweep, "PLM"),
        "NetworKit ParallelLeiden": (contestants.networkit_sweep, "ParallelLeiden"),
    }
    print_head(*COLUMNS)
    ordered = sorted(networks.items(), key=lambda item: item[1].n_nodes)
    races = []
    for name, network in ordered:
        if network.n_nodes > 50_000:
            # It is the slower of NetworKit's two, and takes many minutes at this size.
            peers.pop("NetworKit ParallelLeiden", None)
        races.append(race(name.strip(), linked_part(network), ms.method("rb"), peers))
    print_head("Peer", "Geometric mean", "Least")
    for peer, ratios in {
        "igraph": [each.pop("igraph") for each in races],
        "The faster of NetworKit's two": [min(each.values()) for each in races],
    }.items():
        print_row(peer, f"{statistics.geometric_mean(ratios):.1f}×", f"{min(ratios):.1f}×")


def stability():
    """Markov Stability against PyGenStability."""
    print_head(*COLUMNS)
    cases = [("linearized", "linearized", 1000), ("linearized", "linearized", 4000)]
    for form, constructor, n_nodes in [*cases, ("normalized", "continuous_normalized", 1000)]:
        peers = {"PyGenStability": (contestants.pygenstability_run, constructor)}
        method = ms.method("stability", form=form)
        race(f"{form}, LFR", generated(n_nodes), method, peers, n_scales=20, tries=20)


def isimb():
    """ISIMB against a plain transcription in NumPy and SciPy."""
    print_head(*COLUMNS)
    peers = {"NumPy": (contestants.plain_isimb,)}
    race("LFR", generated(2000), ms.method("isimb"), peers)
    race("LFR", generated(4000), ms.method("isimb"), peers, n_scales=20)


def map_equation():
    """Map against a loop over Infomap, and as many runs of NetworKit."""
    networks = {"LFR": generated(1000), "LFR ": generated(10_000)}
    _race_map(networks | real(BioGRID="ppi/biogrid_yeast_physical_unweighted.txt"), 60)


def large_map_equation():
    """The same on large networks, at fewer scales."""
    _race_map(real(CondMat="labelled/CA-CondMat.txt", DBLP="labelled/dblp.csv.gz"), 8)


def _race_map(networks, n_scales):
    peers = {
        "Infomap": (contestants.infomap_loop,),
        "NetworKit": (contestants.networkit_map,),
    }
    print_head(*COLUMNS)
    for name, network in networks.items():
        race(name.strip(), linked_part(network), ms.method("map"), peers, n_scales=n_scales)


def linked_part(network: ms.Network) -> ms.Network:
    """Return the network without its isolated nodes, as a detector gets it."""
    return Ordering.of(network.nodes, network).core(network)

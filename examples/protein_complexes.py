"""Compare ISIMB's levels and every finder against known complexes, and draw the sweep.

This is the paper's Table 1 and Figure 7, on any network:

    python examples/protein_complexes.py figures interactions.tsv complexes.gmt

The paper's own network is not public. Without files, a small network is generated.
"""

import argparse
import random
import sys
from itertools import combinations
from pathlib import Path

import multiscale as ms


def generated() -> tuple[list[tuple[int, int]], list[range]]:
    """Return the edges of eight complexes of four subcomplexes each, and all forty of those."""
    rng = random.Random(0)

    def chance(u: int, v: int) -> float:
        return 0.9 if u // 6 == v // 6 else 0.15 if u // 24 == v // 24 else 0.003

    edges = [pair for pair in combinations(range(192), 2) if rng.random() < chance(*pair)]
    return edges, [range(at, at + size) for size in (24, 6) for at in range(0, 192, size)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", default="figures", help="where the picture goes")
    parser.add_argument("network", nargs="?", help="a file of interactions")
    parser.add_argument("reference", nargs="?", help="a file of known complexes")
    arguments = parser.parse_args()
    if arguments.network and not arguments.reference:
        parser.error("give a reference too")
    graph, reference = (arguments.network, arguments.reference)
    if graph is None:
        graph, reference = generated()

    network = ms.as_network(graph)
    table = ms.compare_finders(network, reference, ["isimb", *ms.plugins().names("finder")])
    print(table)
    if scores := table["persistent"].scores:
        print("\nThe best matches of persistent's ten best complexes:")
        print(scores.to_frame().head(10).to_string(float_format="{:.2f}".format))
    picture = Path(arguments.folder, "figure_7.png")
    picture.parent.mkdir(parents=True, exist_ok=True)
    ms.plot.save_picture(ms.detect(network, "isimb"), picture, kind="sweep")
    print(f"\nWrote {picture}")


if __name__ == "__main__":
    try:
        main()
    except ms.MultiscaleError as error:
        sys.exit(str(error))

"""Draw the README's picture: the sweep of a generated network, and its levels.

Usage: python examples/readme_picture.py [FOLDER]
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

import multiscale as ms


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    result = ms.detect(ms.datasets.h_network().network)
    count = len(result.levels)

    figure = Figure(figsize=(5.2 + 3.4 * count, 3.8), layout="constrained")
    curve, *drawings = figure.subplots(1, 1 + count, width_ratios=[1.3] + [1] * count)
    ms.plot.sweep(result, ax=curve)
    for level, ax in zip(result.levels, drawings, strict=True):
        ms.plot.network(result, level, ax=ax)

    path = folder / "sweep.png"
    figure.savefig(path, dpi=120)
    # A palette makes the file several times smaller.
    Image.open(path).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(path)
    print(f"Wrote {path}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "figures"))

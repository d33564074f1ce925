"""Set four methods side by side on Zachary's karate club, as in Figure 4 of Jiao and Jin (2019).

Usage: python examples/compare_karate.py [FOLDER]
"""

import sys
from pathlib import Path

import multiscale as ms


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    network, factions = ms.datasets.karate()
    comparison = ms.compare(network, ["isimb", "stability", "map", "rb"], truth=factions)
    print(comparison)

    ms.plot.save_picture(comparison, folder / "karate_methods.png")
    ms.plot.save_picture(comparison["isimb"], folder / "karate_levels.png", kind="network")
    ms.write_report(comparison, folder / "karate.html")
    print(f"\nWrote karate_methods.png, karate_levels.png and karate.html in {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "figures"))

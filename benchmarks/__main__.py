"""Run the benchmarks, and print their tables as Markdown."""

import argparse
import platform

import psutil

from benchmarks import communities, complexes, functions, levels, peers, reading, scaling, two_mode
from benchmarks.common import data_folder

PARTS = {
    "rb": peers.rb,
    "stability": peers.stability,
    "isimb": peers.isimb,
    "map": peers.map_equation,
    "map-large": peers.large_map_equation,
    "large": scaling.large,
    "walks": scaling.walks,
    "dense": scaling.dense,
    "startup": scaling.startup,
    "reading": reading.reading,
    "formats": reading.graph_formats,
    "files": reading.file_kinds,
    "functions": functions.functions,
    "commands": functions.commands,
    "planted": levels.planted_levels,
    "trust": levels.trust,
    "labelled": levels.labelled,
    "two-mode": two_mode.levels,
    "two-mode-speed": two_mode.speed,
    "cell-types": communities.cell_types,
    "clouds": communities.clouds,
    "tree": communities.speed,
    "complexes": complexes.quality,
    "fdr": complexes.false_discoveries,
    "hubs": complexes.hubs,
    "weights": complexes.weights,
    "finders": complexes.speed,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="\n".join(f"  {name:14} {part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, all of those below")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    memory = psutil.virtual_memory().total / 2**30
    print(f"{psutil.cpu_count()} cores, {memory:.0f} GiB, Python {platform.python_version()}")
    if data_folder() is None:
        print("MULTISCALE_DATA is not set, so the public networks are left out.")
    for name in chosen:
        print(f"\n## {name}: {PARTS[name].__doc__}")
        PARTS[name]()


if __name__ == "__main__":
    main()

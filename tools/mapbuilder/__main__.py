"""The command: python -m tools.mapbuilder GEO_FOLDER."""

import argparse
import json
import sys
from pathlib import Path

from tkenv.errors import TkError
from tkenv.files import write_atomically
from tkenv.games import totaler_krieg
from tools.mapbuilder.art import build_art
from tools.mapbuilder.build import build_map
from tools.mapbuilder.geography import Geography
from tools.mapbuilder.schema import load_corrections
from tools.mapbuilder.text import to_toml


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.mapbuilder", description="Rebuild the map of Europe.")
    parser.add_argument("geography", type=Path, help="folder of public geography, as docs/map.md describes")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path(totaler_krieg.__file__).parent / "data",
        help="folder for europe.toml and europe-art.json (default: the game's data pack)",
    )
    arguments = parser.parse_args()
    try:
        corrections = load_corrections()
        geography = Geography(arguments.geography, corrections.anchors.values())
        spec = build_map(geography, corrections)
        art = json.dumps(build_art(geography, corrections, spec), separators=(",", ":")) + "\n"
        arguments.out.mkdir(parents=True, exist_ok=True)
        write_atomically(arguments.out / "europe.toml", to_toml(spec).encode())
        write_atomically(arguments.out / "europe-art.json", art.encode())
    except (TkError, OSError) as problem:
        sys.exit(f"error: {problem}")
    print(f"Wrote {len(spec.hexes)} hexes in {len(spec.areas)} areas to {arguments.out}")


if __name__ == "__main__":
    main()

"""The command: python -m tools.mapbuilder GEO_FOLDER [MAP]."""

import argparse
import json
import sys
from pathlib import Path

from tkenv.errors import TkError
from tkenv.storage.atomic import write_atomically
from tools.mapbuilder import europe, munich, supreme, surrender

MAPS = {"europe": europe, "munich": munich, "europe-1939": surrender, "supreme-europe": supreme}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.mapbuilder", description="Rebuild a map.")
    parser.add_argument("geography", type=Path, help="folder of public geography (docs/totaler-krieg.md)")
    parser.add_argument("map", nargs="?", choices=MAPS, default="europe")
    parser.add_argument("--out", type=Path, help="folder for MAP.toml and MAP-art.json (default: the game's data)")
    arguments = parser.parse_args()
    name, out = arguments.map, arguments.out or MAPS[arguments.map].DATA
    try:
        text, art = MAPS[name].build(arguments.geography)
        out.mkdir(parents=True, exist_ok=True)
        write_atomically(out / f"{name}.toml", text.encode())
        write_atomically(out / f"{name}-art.json", json.dumps(art, separators=(",", ":")).encode() + b"\n")
    except (TkError, OSError) as problem:
        sys.exit(f"error: {problem}")
    print(f"Wrote {name}.toml and {name}-art.json to {out}")


if __name__ == "__main__":
    main()

"""A balance test as one HTML page, and as CSV."""

import os
from importlib import resources
from pathlib import Path

import numpy as np
from markupsafe import Markup

from tkenv.render.geometry import outline, straight
from tkenv.render.markup import element, fill
from tkenv.storage.atomic import write_atomically
from tktraining.arena.report import maps
from tktraining.arena.report.page import asset, templates
from tktraining.balance import tables
from tktraining.balance.results import Balance, Sample
from tktraining.metrics import write_table

PAGE_FILE = "report.html"
SHADES = ((0.25, 0.2), (0.5, 0.3), (0.75, 0.35), (0.95, 0.35))  # from each share of the games on, one more coat
COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7")  # of the factions in turn: Okabe and Ito's
LEAST_SHARE = 0.05  # what happens in fewer games is left to the CSV files


def write_all(balance: Balance, folder: str | os.PathLike[str]) -> list[Path]:
    folder, samples = Path(folder), balance.samples
    folder.mkdir(parents=True, exist_ok=True)
    sheets = {"balance": list(tables.chances(balance)), "games": list(tables.games(balance))}
    for table in (tables.countries, tables.choices, tables.losses, tables.cities):
        sheets[table.__name__] = [{"scenario": each.name, **row} for each in samples for row in table(each)]
    for name in filter(sheets.get, sheets):
        write_table(folder / f"{name}.csv", sheets[name])
    write_atomically(folder / PAGE_FILE, render(balance).encode())
    return [folder / PAGE_FILE, *(folder / f"{name}.csv" for name in filter(sheets.get, sheets))]


def render(balance: Balance) -> str:
    atlas, page = maps.Atlas(), (resources.files(__package__) / PAGE_FILE).read_text(encoding="utf-8")
    pictures = {sample.name: _maps(sample, atlas) for sample in balance.samples}
    facts = {"balance": balance, "tables": tables, "pictures": pictures, "least": LEAST_SHARE, "colours": COLOURS}
    return templates().from_string(page).render(facts, atlas=atlas.definitions(), style=Markup(asset("report.css")))


def _maps(sample: Sample, atlas: maps.Atlas) -> dict[str, Markup]:
    """They show the part of the map that changes hands."""
    if not (holdings := tables.holdings(sample)):
        return {}
    rules, art, found = sample.rules, sample.rules.art, {}
    contested = np.flatnonzero((np.ptp(list(holdings.values()), axis=0) > 0.25).any(axis=0)).tolist()
    backdrop = atlas.backdrop(rules.scene(rules.opening(0)), [art.tiles[at].number for at in contested], 1 / 40)
    for moment, shares in holdings.items():
        coats = [
            fill(straight(outline(art.grid, hexes)), colour, fill_opacity=opacity, fill_rule="evenodd")
            for own, colour in zip(shares, COLOURS, strict=False)
            for least, opacity in SHADES
            if (hexes := np.flatnonzero(own >= least).tolist())
        ]
        parts, view = (str(backdrop.under), *coats, str(backdrop.over)), " ".join(map(str, backdrop.window))
        found[moment] = Markup(element("svg", *parts, viewBox=view, role="img", aria_label=f"Who holds what. {moment}"))
    return found

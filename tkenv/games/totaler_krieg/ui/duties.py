"""What a person can leave to the AI, and the reasons that a hint gives."""

from tkenv.ui import Duty

from ..features.theatres import Theatre
from ..rules.board import Board
from ..rules.terms import Kind

_ORGANIZING = ("combine", "combine part", "convert", "convert from", "reduce", "eliminate", "break down", "take part")
_SUPPORTING = ("place air", "place fleet", "choose support", "place strike", "face beachhead", "bomb marker", "raid")
_POLITICS = ("choose card", "war and peace", "choose target", "choose friend", "choose course", "strike", "favour")
DUTIES = {
    "support": Duty("Air forces and fleets", _SUPPORTING, "use"),
    "convoys": Duty("Convoys", ("place convoy", "convoy mode", "escort", "choose convoy"), "use"),
    "organization": Duty("Combining and breaking down", _ORGANIZING, "always"),
    "detachments": Duty("Detachments", ("detach", "choose detachment"), "always"),
    "contests": Duty("Contesting enemy support", ("contest", "match raiders", "delay support")),
    "markers": Duty("Blitz and Failure markers", ("place marker", "choose faction")),
    "replacements": Duty("Replacements and Logistics", ("take replacement", "place replacement", "logistics")),
    "deployment": Duty("Setting up new countries", ("deploy",)),
    "politics": Duty("Cards and diplomacy", (*_POLITICS, "sacrifice")),
}
_CAMPAIGN_DUTIES = ("deployment", "politics")
THEATRES = {
    Theatre.CENTRE: "Central Europe",
    Theatre.WEST: "Western Europe",
    Theatre.BRITAIN: "The British Isles",
    Theatre.NORTH: "Scandinavia",
    Theatre.ITALY: "Italy",
    Theatre.BALKANS: "The Balkans and Turkey",
    Theatre.EAST: "Eastern Europe",
    Theatre.AFRICA: "Africa and the Middle East",
}
REASONS = {  # the weightiest first
    "points_taken": (0.01, "It takes an objective."),
    "keeps_capital": (0.01, "It garrisons your empty Capital."),
    "overruns": (1, "It overruns an enemy unit."),
    "takes_city": (1, "It takes a City or Port."),
    "defender_losses": (1, "The defender can expect to lose a step or more."),
    "retreat_chance": (0.5, "The defender will probably be driven out."),
    "defender_stuck": (1, "The defender has no retreat."),
    "steps_trapped": (0.01, "It cuts off an enemy's last retreat."),
    "regains_supply": (0.01, "It heads back towards supply."),
    "relieves": (0.01, "It opens a supply line for others."),
    "attack_gain": (0.2, "It strengthens an attack."),
    "attack_share": (0.2, "It can join a good attack."),
    "points_guarded": (0.05, "It guards an objective."),
    "guards_city": (0.05, "It guards an empty City."),
    "cities_screened": (0.5, "It bars the enemy's way to a City."),
    "targets_covered": (0.3, "It covers enemy stacks that you can attack."),
    "friends_covered": (0.3, "It covers threatened units."),
    "armor_nearby": (0.1, "It lets your armor blitz."),
    "supplies": (0.1, "It puts troops in supply."),
    "cargo": (0.1, "Troops are waiting to cross there."),
    "interdicts": (0.5, "It closes ports that the enemy uses."),
    "card_escalates": (1, "It widens the war, which brings stronger cards."),
    "card_blitz": (0.5, "It gives Blitz markers for an offensive."),
    "card_steps": (0.5, "It brings four or more steps of replacements."),
    "card_counters": (0.3, "It adds new units to your forces."),
    "card_diplomacy": (0.5, "It may win a country or land without a fight."),
    "card_recyclable": (1, "It returns to your hand, so nothing is used up."),
    "allegiance": (0.5, "That country leans your way already."),
    "attack_change": (0.2, "It makes a stronger unit."),
    "gaps_covered": (0.3, "It closes a gap in the line."),
    "exits_closed": (0.1, "It narrows the enemy's retreat."),
    "onward_cities": (0.5, "An empty enemy City is then within reach."),
    "goal_approach": (0.25, "It gets closer to the next objective."),
    "joins_front": (0.25, "It heads for the front that needs troops."),
    "can_combine": (1, "It can combine with a unit there."),
    "cover": (0.5, "The ground there favours the defender."),
    "river_cover": (0.5, "A river or mountains lie between it and the enemy."),
    "hq_cover": (1, "An HQ can support it there."),
    "supplied": (1, "It stays in supply."),
    "in_pool": (1, "It brings another counter into play."),
}


def duties_in(board: Board) -> dict[str, Duty]:
    """Those that can come up in a scenario. A fleet may have a convoy on its back."""
    kinds = {face.kind for printed in board.prints[: board.num_counters] for face in printed.faces}
    absent = [] if board.political else [*_CAMPAIGN_DUTIES]
    if kinds.isdisjoint((Kind.TROOP_CONVOY, Kind.SUPPLY_CONVOY)):
        absent.append("convoys")
    return {name: duty for name, duty in DUTIES.items() if name not in absent}

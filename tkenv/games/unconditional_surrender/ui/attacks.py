"""An army's attack, and the resolving of an Assault, as they are put to a player."""

from collections.abc import Sequence

from tkenv.engine.words import listed
from tkenv.ui.narrator import locate

from ..rules.assaults import may_assault
from ..rules.board import is_air
from ..rules.commitments import may_play, may_support
from ..rules.marching import may_attack_at_once
from ..rules.numbering import AT_HAND
from ..rules.state import Battle
from ..rules.terms import ATTACKER, DEFENDER, GROUND, Fight
from ..rules.territory import faction_of
from ..view.prospects import planned, prospect_of, with_commitment
from ..view.questions import MOST_ASSAILANTS, SurrenderView
from .odds import is_rash, percent, shown_odds
from .picks import Order, Pick, Proposal
from .words import counted, fight_words

_UNAIDED = Pick("pledge", "option", "done"), Pick("commit", "option", "done")


def battle_for(view: SurrenderView, fight: Fight, armies: Sequence[str], hex_: str) -> Battle:
    rules, state = view._rules, view._state
    defender = state.cells[rules.names.hex(hex_)].units[GROUND]
    return planned(rules, state, fight, [*map(rules.names.counter, armies)], defender)


def aids(view: SurrenderView, battle: Battle, side: int) -> list[int]:
    """The air units and event markers that a side could commit."""
    rules, state, board = view._rules, view._state, view._rules.board
    craft, markers = board.craft[: board.num_craft], board.markers[: board.num_markers]
    ours = [each for each in markers if faction_of(board, state, each) == battle.forces[side].faction]
    air = [unit for unit in craft if may_support(board, state, rules.scratch, battle, side, unit)]
    return air + [
        each for each in ours if state.counters[each].place == AT_HAND and may_play(board, battle, side, each)
    ]


def aid_notes(view: SurrenderView, battle: Battle) -> list[str]:
    rules, notes = view._rules, []
    if ours := aids(view, battle, ATTACKER):
        aided = prospect_of(rules, view._state, with_commitment(rules, battle, ATTACKER, ours[0]))
        first = "Air Support" if is_air(rules.board, ours[0]) else rules.names.counters[ours[0]]
        named = listed([rules.names.counters[each] for each in ours], "or")
        notes.append(f"You may commit {named}. With {first} alone, the chance is {percent(aided)}.")
    if theirs := aids(view, battle, DEFENDER):
        notes.append(f"The defender may commit {listed([rules.names.counters[each] for each in theirs], 'or')}.")
    return notes


def assailants(view: SurrenderView, hex_: str) -> list[str]:
    """The armies whose Assault markers point at a hex."""
    rules, place = view._rules, view._rules.names.hex(hex_)
    marked = (unit.name or "" for unit in view._units if unit.assaults == hex_)
    return [name for name in marked if may_assault(rules.board, view._state, rules.names.counter(name), place)]


def best_team(view: SurrenderView, armies: Sequence[str], hex_: str) -> list[str]:
    """Those with the best chances by themselves, the very best leading."""

    def worth(army: str) -> tuple[float, int]:
        found = prospect_of(view._rules, view._state, battle_for(view, Fight.ASSAULT, [army], hex_))
        return found.win_chance, found.attacker.total

    return sorted(armies, key=worth, reverse=True)[:MOST_ASSAILANTS]


def _resolving(team: Sequence[str], hex_: str) -> list[Pick]:
    helpers = [Pick("join assault", "unit", army) for army in team[1:]]
    lead = [Pick("activate", "hex", hex_), Pick("lead assault", "unit", team[0])]
    return [*lead, *helpers, Pick("join assault", "option", "done")]


def propose_attack(view: SurrenderView, army: str, hex_: str) -> Proposal:
    rules, state, where = view._rules, view._state, locate(view._rules, hex_)
    mobile = may_attack_at_once(rules.board, state, view._side, rules.names.hex(hex_))
    may_mark = not (view.subject == army and state.activation.attacked)
    team = best_team(view, [army, *assailants(view, hex_)], hex_)
    assault = battle_for(view, Fight.ASSAULT, team, hex_)
    battle = battle_for(view, Fight.MOBILE_ATTACK, [army], hex_) if mobile else assault
    prospect, orders, notes = prospect_of(rules, state, battle), {}, aid_notes(view, battle)
    cost = counted(view.targets(army)[hex_], "movement point")
    if mobile:
        picks = [Pick("move", "hex", hex_), Pick("attack", "option", "mobile attack")]
        orders["mobile"] = Order("Mobile attack", picks, not is_rash(prospect))
        if aids(view, battle, ATTACKER):
            orders["mobile unaided"] = Order("Attack, committing nothing", [*picks, *_UNAIDED])
        prompt = f"{army} can attack {where} for {cost}, and go on with what is left."
    else:
        why = "its fort" if view.unit(prospect.defender.units[0]).fortified else "the weather"
        prompt = f"Because of {why}, {where} can only be assaulted. That ends the activation of {army}."
    if may_mark:
        picks = [Pick("move", "hex", hex_), Pick("attack", "option", "assault")]
        orders["mark"] = Order("Mark an Assault, for others to join", picks, not (mobile or is_rash(prospect)))
        if len(team) > 1 or not mobile:
            label = f"Assault now with {counted(len(team), 'army')}: {percent(prospect_of(rules, state, assault))}"
            orders["assault"] = Order(label, [*picks, *_resolving(team, hex_)])
    return Proposal(prompt, orders, shown_odds(rules, prospect, f"{fight_words(prospect.fight)} on {where}", notes))


def propose_assault(view: SurrenderView, team: Sequence[str], hex_: str) -> Proposal:
    rules, battle, where = view._rules, battle_for(view, Fight.ASSAULT, team, hex_), locate(view._rules, hex_)
    prospect, helped = prospect_of(rules, view._state, battle), f", helped by {listed(team[1:])}" if team[1:] else ""
    orders = {"assault": Order("Resolve the Assault", _resolving(team, hex_), not is_rash(prospect))}
    if len(assailants(view, hex_)) > 1:
        orders["choose"] = Order("Choose the armies myself", [Pick("activate", "hex", hex_)])
    odds = shown_odds(rules, prospect, f"Assault on {where}", aid_notes(view, battle))
    return Proposal(f"{team[0]} leads the Assault on {where}{helped}.", orders, odds)

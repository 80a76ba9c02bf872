"""What a person can do now: the prompt, the highlighted hexes and pieces, and the buttons."""

from itertools import groupby

from tkenv.engine.agenda import top
from tkenv.games.munich_war.grid import hex_index, hex_name
from tkenv.games.munich_war.rules.attacks import strongest_nation
from tkenv.games.munich_war.rules.movement import can_move
from tkenv.games.munich_war.rules.odds import may_attack
from tkenv.games.munich_war.rules.stacking import first_overstack
from tkenv.games.munich_war.rules.terms import EDGE, FACTION_NAMES, Mode
from tkenv.games.munich_war.rules.territory import is_neutral
from tkenv.games.munich_war.view import MunichWarView, Prospect, Unit, units_of
from tkenv.games.munich_war.words import RESULTS
from tkenv.jit.records import NONE
from tkenv.play.game import Game
from tkenv.ui.presenter import Json, Selection

_RULES = {"terrain": "11.11", "river": "11.11", "entrenchment": "11.12", "supply": "11.13", "concentric": "11.14"}
_RULES |= {"support": "11.15", "storms": "20"}
# Enter presses the primary button, so that is never one that gives up points, missions or support.
_DEFAULTS = {"set up": "default deployment", "attack": "done"}


def button(id_: str, label: str, unit: Unit | None = None, primary: bool = False, pressed: bool | None = None) -> Json:
    piece = unit and unit.name and {"name": unit.name, "face": int(bool(unit.reduced))}
    return {"id": id_, "label": label, "primary": primary, "piece": piece, "pressed": pressed}


def is_marching(view: MunichWarView) -> bool:
    """Whether any unit may move next."""
    return view.decision_kind == "move" and top(view._state.agenda).mode == Mode.PLAIN


def marchers(view: MunichWarView) -> list[str]:
    rules, side = view._rules, FACTION_NAMES.index(view.faction)
    return [name for unit, name in enumerate(rules.names.counters) if can_move(rules.board, view._state, unit, side)]


def steer(game: Game, name: str) -> MunichWarView | None:
    """Make a unit the one to move. Returns None if it has nothing to do but stay."""
    view = game.view()
    assert isinstance(view, MunichWarView)
    phase = view.phase
    if view.subject != name:
        game.step(view.find_action(option="another unit"))
        if game.view().decision_kind == "choose unit":
            game.step(game.view().find_action(unit=name))
        view = game.view()
        assert isinstance(view, MunichWarView)
    return view if (view.subject, view.phase, view.decision_kind) == (name, phase, "move") else None


def attackers(view: MunichWarView, selection: Selection) -> tuple[list[str], list[str]]:
    """The units that could attack the selected hex, and those that will: by default, all of the strongest nation's."""
    rules, state, target = view._rules, view._state, view._rules.names.hex(selection.hex or "")
    able = [name for unit, name in enumerate(rules.names.counters) if may_attack(rules.board, state, unit, target)]
    picked = [name for name in selection.pieces if name in able]
    nations = {name: rules.board.prints[rules.names.counter(name)].nation for name in able}
    nation = nations[picked[-1]] if picked else strongest_nation(rules.board, state, target)
    return able, [name for name in dict.fromkeys(picked or able) if nations[name] == nation]


def _odds(prospect: Prospect, title: str, table: str | None, notes: list[str]) -> Json:
    outcomes = []
    for name in [table] if table else prospect.results:
        for result, group in groupby(enumerate(prospect.results[name], 1), lambda each: each[1]):
            dice = [die for die, _ in group]
            rolls = f"{name.title()} {dice[0]}" + f"-{dice[-1]}" * (len(dice) > 1)
            outcomes.append({"dice": rolls, "chance": len(dice) / 6, "result": result, "meaning": RESULTS[result]})
    shifts = [{"reason": why.capitalize(), "columns": n, "rule": _RULES[why]} for why, n in prospect.shifts.items()]
    strengths = {"attack": prospect.attack, "defence": prospect.defence, "base_column": prospect.base_column}
    return strengths | {
        "title": title,
        "shifts": shifts,
        "column": prospect.column,
        "outcomes": outcomes,
        "notes": notes,
    }


def _target(view: MunichWarView, number: int, hex_: str, row: dict[str, float]) -> Json:
    warnings = ["This invades a neutral (5.4)."] * bool(row["invades"])
    warnings += ["Overstacked: a unit is lost if it still is when the phase ends (9.1)."] * bool(row["overstacks"])
    warnings += ["An enemy zone of control costs a step on the way (12.1)."] * bool(row["retreat_losses"])
    if view.decision_kind in ("move", "rail", "retreat", "advance") and not row["supplied"]:
        warnings.append("No line of supply there (14.3).")
    tip = " ".join([f"{view.describe(number)}.", *warnings])
    return {"label": "", "tone": "risky" if warnings else "go", "tip": tip}


def _offered(view: MunichWarView, but: tuple[str, ...] = ()) -> Json:
    """A decision drawn from its actions alone."""
    found: Json = {"hexes": {}, "pieces": [], "buttons": []}
    units, batch = {unit.name: unit for unit in units_of(view._rules, view._state, view.faction)}, view.features()
    for number, values in zip(view.legal_actions(), batch.features.tolist(), strict=True):
        action = view.action(number)
        if action.hex:
            found["hexes"][action.hex] = _target(
                view, number, action.hex, dict(zip(batch.feature_names, values, strict=True))
            )
        elif action.unit:
            found["buttons"].append(button(f"unit:{action.unit}", view.describe(number), units[action.unit]))
            found["pieces"] += [action.unit] * (units[action.unit].place in view._rules.names.hexes)
        elif action.option not in but:
            primary = action.option == _DEFAULTS.get(view.decision_kind or "")
            found["buttons"].append(button(f"option:{action.option}", view.describe(number), primary=primary))
    return found


def _marching(view: MunichWarView, selection: Selection) -> Json:
    crowded = first_overstack(view._rules.board, view._state, FACTION_NAMES.index(view.faction))
    able, end, warning = marchers(view), button("end", "End movement", primary=crowded == EDGE), ""
    if crowded != EDGE:
        where = view._rules.names.describe(hex_name(crowded))
        warning = f" Overstacked: {where}. Thin it out or undo, or a unit is lost at the end (9.1)."
    away = [unit for unit in view.units("off the east edge") if unit.name in able]
    pieces = [name for name in able if all(unit.name != name for unit in away)]
    name = next((each for each in selection.pieces if each in able), None)
    if name is None:
        buttons = [*(button(f"pick:{unit.name}", f"Bring back {unit.name}", unit) for unit in away), end]
        prompt = f"Click a unit to move it; {len(able)} can still move.{warning}"
        return {"prompt": prompt, "pieces": pieces, "buttons": buttons}
    trial, place = steer(view.sample_game(0), name), view._state.counters[view._rules.names.counter(name)].place
    found = _offered(trial, but=("stay", "another unit")) if trial else {"hexes": {}, "buttons": []}
    stack = [unit for unit in view.units() if unit.place == view._rules.names.places[place] and unit.name in able]
    others = [button(f"pick:{unit.name}", unit.name or "", unit, pressed=unit.name == name) for unit in stack]
    found["buttons"] = [*others * (len(others) > 1), *found["buttons"], button("clear", "Pick another unit"), end]
    return found | {
        "prompt": (f"Click a highlighted hex to move {name}." if trial else f"{name} cannot move.") + warning,
        "pieces": pieces,
    }


def _attacking(view: MunichWarView, selection: Selection) -> Json:
    found = _offered(view)
    for number, target in found["hexes"].items():
        target |= {"tone": "attack", "label": view.prospect(number).column, "tip": "Click to see this attack first."}
    if selection.hex not in found["hexes"]:
        return found | {"prompt": "Click a highlighted hex to see the odds. Each shows its column before support."}
    able, chosen = attackers(view, selection)
    prospect, where = view.prospect(selection.hex, chosen), view._rules.names.describe(selection.hex or "")
    found["hexes"][selection.hex] |= {"tone": "chosen", "label": prospect.column, "tip": "The target."}
    notes = ["The table and any support are chosen once the attack is declared, and the stacks examined (11.8)."]
    notes += ["Each covered defender is counted as 3 (15)."] * any(not unit.name for unit in view.units(selection.hex))
    invades = is_neutral(view._rules.board, view._state, hex_index(selection.hex or ""))
    notes += ["This invades a neutral (5.4)."] * invades
    toggles = [button(f"toggle:{name}", name, view.unit(name), pressed=name in chosen) for name in able]
    return found | {
        "prompt": f"Attack {where}? Click units to leave them out or put them in. Nations attack apart (11.3).",
        "selection": Selection(pieces=tuple(chosen), hex=selection.hex).model_dump(),
        "pieces": able,
        "buttons": [button("attack", "Attack", primary=not invades), button("clear", "Cancel"), *toggles],
        "odds": _odds(prospect, f"Attack on {where}", None, notes),
    }


def _deciding(view: MunichWarView) -> Json:
    words = view.prompt.partition(": ")[2]
    purse = ", ".join(f"{name or 'any country'} {points}" for name, points in view.replacement_points().items())
    left = f" Left: {purse}. Mechanized and air units cost 2 to refit, and all else 1." * (
        view.decision_kind == "mobilize"
    )
    found = _offered(view) | {"prompt": f"{words[0].upper()}{words[1:]}.{left}"}
    subject, battle = view.unit(view.subject) if view.subject else None, view._state.battle
    if subject and subject.place in view._rules.names.hexes:
        found |= {"focus": subject.place, "selection": Selection(pieces=(subject.name or "",)).model_dump()}
    if view.decision_kind in ("choose table", "support"):
        table = None if view.decision_kind == "choose table" else ("assault", "mobile")[battle.mobile]
        notes = ["Special forces give a column more if their roll succeeds (17.1)."] * (battle.special != NONE)
        found["odds"] = _odds(
            view.prospect(), f"Attack on {view._rules.names.describe(hex_name(battle.hex))}", table, notes
        )
    return found


def _info(view: MunichWarView, selection: Selection) -> list[str]:
    lines, units = [], view.units()
    for unit in (each for each in units if each.name in selection.pieces):
        covered = any(other.place == unit.place and other.level > unit.level for other in units)
        lines.append(
            f"{unit.name}: {unit.values} {unit.type} of {unit.nation}." + " It lies under another unit." * covered
        )
    return lines


def controls(view: MunichWarView, selection: Selection, playing: bool) -> Json:
    waiting = "The game is over." if view.is_over else f"The {(view.to_move or '').title()} side is deciding."
    found: Json = {"prompt": waiting, "selection": selection.model_dump(), "hexes": {}, "pieces": [], "buttons": []}
    found |= {"regions": [], "cards": [], "secret": None, "odds": None, "line": [], "focus": None}
    found["info"] = _info(view, selection)
    if not (playing and view.legal_actions()):
        return found
    if is_marching(view):
        return found | _marching(view, selection)
    return found | (_attacking(view, selection) if view.decision_kind == "attack" else _deciding(view))

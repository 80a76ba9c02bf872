"""What a person can do now: the prompt, the highlighted hexes and pieces, and the buttons."""

from tkenv.games.totaler_krieg.fast.supply import trace
from tkenv.games.totaler_krieg.rules.geography import has_enemy_unit
from tkenv.games.totaler_krieg.rules.limits import breaks_policy
from tkenv.games.totaler_krieg.rules.movement import POINT
from tkenv.games.totaler_krieg.rules.stacking import MAX_STEPS, MAX_UNITS, is_overstacked
from tkenv.games.totaler_krieg.rules.terms import NUM_HEXES, POOL, Mode, Segment, Step
from tkenv.games.totaler_krieg.rules.transport import VOYAGE
from tkenv.games.totaler_krieg.ui import deck
from tkenv.games.totaler_krieg.ui.assault import Assault
from tkenv.games.totaler_krieg.ui.picking import button, picking
from tkenv.games.totaler_krieg.ui.records import ViewRecords
from tkenv.games.totaler_krieg.ui.supply_line import supply_line
from tkenv.jit.records import NONE
from tkenv.ui import Json, Selection
from tkenv.ui.protocol import idle_controls


def _destination(now: ViewRecords, units: list[int], place: int, cost: int) -> Json:
    board, state = now.board, now.state
    overruns = has_enemy_unit(state, now.faction, place)
    there = [state.counters[unit] for unit in units + ([] if overruns else now.stack(place))]
    crowded = place < NUM_HEXES and (len(there) > MAX_UNITS or sum(each.steps for each in there) > MAX_STEPS)
    warnings = []
    if crowded or (not overruns and any(is_overstacked(board, state, place, unit) for unit in units)):
        warnings.append("Overstacked: steps are lost if it still is when this phase ends (9.2).")
    if breaks_policy(board, state, now.faction, place):
        warnings.append("Entering this land ends its Policy (13.6.1).")
    if not trace(board, state, now.scratch, state.counters[units[0]].nation, place):
        warnings.append("Out of supply there (10.2).")
    if now.step == Step.MOVE and cost == VOYAGE:
        tip = "Sail here, which ends the move. A convoy carries one unit a turn (3.1.2)."
        return {"label": "sea", "tone": "risky" if warnings else "go", "tip": " ".join([tip, *warnings])}
    points = f"{cost // POINT or ''}{'½' * (cost % POINT)}" if now.step == Step.MOVE else ""
    what = "Overrun the enemy (3.2)." if overruns else f"Costs {points} movement points." if points else "Advance here."
    return {"label": points, "tone": "risky" if warnings else "go", "tip": " ".join([what, *warnings])}


def _marching(now: ViewRecords, selection: Selection) -> Json:
    units, advancing = now.moving(selection), now.step == Step.ADVANCE
    reach, who = now.common_reach(units), now.name(units[0]) if len(units) == 1 else f"these {len(units)} units"
    hexes = {now.names.places[place]: _destination(now, units, place, cost) for place, cost in reach.items()}
    phase = (
        "advance" if advancing else "reserve movement" if now.state.segment == Segment.RESERVE_MOVEMENT else "movement"
    )
    counters = now.state.counters[: now.board.num_counters]
    stacks = {each.place for each in counters if each.faction == now.faction and each.place < POOL}
    crowded = [place for place in sorted(stacks) if is_overstacked(now.board, now.state, place, NONE)]
    buttons = [button(now, "end", f"End {phase}", primary=not (advancing or crowded))]
    if now.frame.mode == Mode.CHOSEN:
        prompt, buttons = (
            f"Move {who} on with what is left, or stop.",
            [button(now, "stay", "Stop here", primary=not crowded)],
        )
    elif not units:
        limit = " Reserves may not enter or leave enemy zones of control (5)." * (phase == "reserve movement")
        prompt = f"Click any unit or stack to move it; {len(now.marchers)} can still move.{limit}"
    elif advancing:
        prompt = f"The hex is yours. Click where {who} should advance to, or leave it where it is (4.2.7)."
        buttons.insert(
            0, button(now, "stay", "Do not advance this unit" if len(units) == 1 else "Do not advance these")
        )
    else:
        prompt = f"Click a highlighted hex to move {who}." if hexes else "These units have no destination in common."
        stack = [unit for unit in now.stack(now.place(units[0])) if unit in now.marchers]
        toggles = [
            button(now, f"toggle:{now.name(unit)}", now.name(unit), False, unit, unit in units) for unit in stack
        ]
        buttons = [*toggles[: 12 * (len(stack) > 1)], button(now, "clear", "Pick another unit"), *buttons]
    if crowded:
        places = ", ".join(map(now.names.describe_place, crowded))
        prompt += f" Overstacked: {places}. Thin it out or undo, or steps are lost at the end (9.2)."
    shown = now.selection(units) if units else selection
    return {
        "prompt": prompt,
        "selection": shown.model_dump(),
        "hexes": hexes,
        "pieces": [*map(now.name, now.marchers)],
        "buttons": buttons,
        "focus": now.names.places[now.place(units[0])] if units and not selection.pieces else None,
    }


def _attacking(now: ViewRecords, selection: Selection) -> Json:
    kind = "blitz" if now.state.segment == Segment.BLITZ_COMBAT else "regular"
    hexes = {}
    for name in (action.hex for action in now.offered if action.hex):
        column = Assault(now, now.names.place(name)).column()
        hexes[name] = {"label": column, "tone": "attack", "tip": "Click to see this attack before you commit to it."}
    end = button(now, "option:done", f"End {kind} combat", primary=selection.hex not in hexes)
    if selection.hex not in hexes and now.frame.mode == Mode.MANDATED:
        prompt = "Mandated Offensive: you must make one attack, with armor in it. Click a highlighted hex (15.20)."
        return {"prompt": prompt, "hexes": hexes}
    if selection.hex not in hexes:
        prompt = f"{kind.title()} combat: click a highlighted enemy hex to see the odds. Each shows its best column."
        return {"prompt": prompt, "hexes": hexes, "buttons": [end]}
    assault = Assault(now, now.names.place(selection.hex), now.selected(selection))
    problem, candidates, preview = assault.problem(), assault.ready + assault.hqs, assault.preview()
    hexes[selection.hex] |= {"tone": "chosen", "tip": "The target.", "label": preview["column"] if preview else ""}
    toggles = [
        button(now, f"toggle:{now.name(unit)}", now.name(unit), False, unit, unit in assault.units)
        for unit in candidates
    ]
    commit = [] if problem else [button(now, "attack", "Attack", primary=True)]
    sure = "" if assault.is_defended else " A lone marker is driven off without a roll (4.2.2)."
    return {
        "prompt": problem
        or f"Attack {now.names.describe_place(assault.target)}? Click units to leave them out or put them in.{sure}",
        "selection": now.selection(assault.units, assault.target).model_dump(),
        "hexes": hexes,
        "pieces": [*map(now.name, candidates)],
        "buttons": [*commit, button(now, "clear", "Cancel"), *toggles],
        "odds": preview,
    }


def _describe(now: ViewRecords, unit: int) -> str:
    shown = now.view.unit(now.name(unit))
    if not shown.steps:
        return f"{shown.name}: {shown.symbol} ({shown.nation})."
    supply = "in supply" if now.view.is_supplied(shown.name) else "out of supply"
    factors = f"attack {shown.attack}, defence {shown.defence}, movement {shown.movement}"
    return f"{shown.name}: {factors}; {shown.steps} step{'s' * (shown.steps > 1)}, {supply}."


def controls(now: ViewRecords, selection: Selection, playing: bool) -> Json:
    found: Json = idle_controls(now.view.to_move, now.selection(now.selected(selection))) | {"secret": deck.secret(now)}
    if playing and now.offered:
        found |= (
            _marching(now, selection)
            if now.is_marching
            else _attacking(now, selection)
            if now.step == Step.ATTACK
            else picking(now, selection)
        )
    units = now.selected(Selection(**found["selection"]))
    line = [now.names.places[hex_] for hex_ in supply_line(now, units[0])] if units else []
    return found | {"line": line, "info": [] if found["odds"] else [_describe(now, unit) for unit in units]}

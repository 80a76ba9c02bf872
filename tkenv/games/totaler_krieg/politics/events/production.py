"""Special weapons (14.10, 15.32, 15.33, 15.36)."""

from functools import partial

import numpy as np

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ...grid import GRID
from ...rules.bases import is_air_base
from ...rules.geography import is_enemy
from ...rules.numbering import ASIDE, DELAY_BOX, NUM_HEXES, ON_STATION, POOL, STRATEGIC_WARFARE, TURN_TRACK
from ...rules.steps import STEPS
from ...rules.terms import AXIS, SOVIET, WESTERN, Cause, Kind, Option, Status, Step, Token
from ..casualties import describe, eliminate, offer_steps, place_of, steps_on_map
from ..europe import Europe
from ..postures import is_truce
from .common import first, support_units

GERMAN_RANGE, US_RANGE = 3, 9


def _next_product(europe: Europe, card: int) -> int:
    """The counter that a Production Directive's next success would enter, or NONE."""
    kinds = europe.names.card_specs[card].produces[europe.displays.cards[card].successes :][:1]
    units = (unit for kind in kinds for unit in europe.script.kinds.get(kind, ()))
    return first([unit for unit in units if europe.counters[unit].place == ASIDE])


@STEPS.task
def production_success(europe: Europe, args: TaskArgs) -> None:
    """`args.amount` is the card."""
    unit = _next_product(europe, args.amount)
    if unit == NONE:
        return
    if europe.board.prints[unit].token == Token.ATOMIC_DEVASTATION:  # only the countermix limits these
        europe.then(project_success(args.faction))
        return
    europe.announce("15.32", args.faction)
    europe.displays.cards[args.amount].successes += 1
    europe.send(unit, DELAY_BOX)


def _is_under_truce(europe: Europe, nation: int) -> bool:
    return is_truce(europe.areas[nation].posture)


def _bomb(europe: Europe, faction: int) -> int:
    return first(europe.markers(Token.ATOMIC_DEVASTATION, at=ASIDE, faction=faction))


def _air_bases(europe: Europe, nation: int) -> set[int]:
    table = europe.table
    units = europe.where((table["faction"] == europe.areas[nation].faction) & (table["place"] < NUM_HEXES))
    held = {europe.counters[unit].place for unit in units}
    return {hex_ for hex_ in held if is_air_base(europe.board, europe.state, europe.scratch, nation, hex_)}


def _atomic_targets(europe: Europe, faction: int) -> list[int]:
    powers = europe.board.powers
    nation, reach = (powers.germany, GERMAN_RANGE) if faction == AXIS else (powers.united_states, US_RANGE)
    if nation == NONE or _is_under_truce(europe, nation) or _bomb(europe, faction) == NONE:
        return []
    bases, spared = _air_bases(europe, nation), set()
    if faction == AXIS:
        units = europe.where((europe.table["place"] < NUM_HEXES) & (europe.table["kind"] <= Kind.SUB_FLEET))
        for counter in (europe.counters[unit] for unit in units):
            bound = _is_under_truce(europe, counter.nation) or _is_under_truce(europe, counter.partner)
            if bound and counter.kind not in (Kind.DETACHMENT, Kind.LOGISTICS):
                spared.add(counter.place)
    lands = (
        hexes
        for area, hexes in zip(europe.areas, europe.gazetteer.hexes, strict=False)
        if area.status != Status.NEUTRAL
    )
    hexes = np.array([hex_ for land in lands for hex_ in land if hex_ not in spared], np.int64)
    there, here = (np.array([GRID.axial(hex_) for hex_ in each]).reshape(-1, 2) for each in (hexes.tolist(), bases))
    apart = there[:, None] - here
    within: list[int] = hexes[(np.abs(apart).sum(2) + np.abs(apart.sum(2)) <= 2 * reach).any(1)].tolist()
    return within


@STEPS.task
def project_success(europe: Europe, args: TaskArgs) -> None:
    if args.faction != SOVIET:
        europe.announce("15.33", args.faction)
        europe.then(drop_atomic_bomb(args.faction))


@STEPS.menu(Step.STRIKE)
def drop_atomic_bomb(europe: Europe, args: TaskArgs) -> Menu:
    menu, bomb = Menu("You may place an Atomic Devastation marker (15.33)."), _bomb(europe, args.faction)
    menu.option(Option.DONE, "Do not use the bomb")
    for hex_ in _atomic_targets(europe, args.faction):
        drop = partial(europe.send, bomb, hex_, Cause.BOMBING)
        menu.place(
            hex_, f"Bomb {europe.names.describe_place(hex_)}", drop, choose_bomb_victim(args.faction, place=hex_)
        )
    return menu


@STEPS.menu(Step.STRIKE)
def choose_bomb_victim(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"You may eliminate one enemy unit or marker in {europe.names.describe_place(args.place)} (15.33).")
    menu.option(Option.DONE, "Eliminate nothing")
    for unit in (*europe.stack(args.place), europe.state.cells[args.place].marker):
        if unit != NONE and is_enemy(europe.counters[unit].faction, args.faction):
            lose = partial(eliminate, europe, unit)
            menu.counter(unit, f"Eliminate {europe.names.counters[unit]}", lose)
    return menu


def _allied_support(europe: Europe) -> list[int]:
    def in_play(place: int) -> bool:
        return place <= POOL or place >= ON_STATION or place in (TURN_TRACK, STRATEGIC_WARFARE)

    return support_units(europe, WESTERN, in_play) + support_units(europe, SOVIET, in_play)


def _allied_steps(europe: Europe) -> list[int]:
    return steps_on_map(europe, WESTERN) + steps_on_map(europe, SOVIET)


def _past_directives(europe: Europe) -> list[int]:
    return [
        card
        for card, spec in enumerate(europe.names.card_specs)
        if spec.produces and europe.names.card_factions[card] == AXIS and europe.displays.cards[card].played
        if card != europe.displays.hands[AXIS].current and _next_product(europe, card) != NONE
    ]


@STEPS.task
def special_weapons_success(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.36", args.faction)
    europe.then(use_special_weapons(AXIS))


@STEPS.menu(Step.CHOOSE_COURSE)
def use_special_weapons(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose what your Special Weapons achieve (15.36).")
    menu.option(Option.DONE, "Do nothing")
    if _allied_support(europe):
        menu.option(Option.DELAY, "Send an Allied support unit to the Delay Box", ground_allied_support(AXIS))
    if _allied_steps(europe):
        menu.option(Option.SABOTAGE, "Eliminate an Allied step", aim_special_weapons(AXIS))
    if _past_directives(europe):
        menu.option(Option.PRODUCTION, "Succeed with an earlier Production Directive", revive_directive(AXIS))
    return menu


@STEPS.menu(Step.STRIKE)
def ground_allied_support(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose an Allied support unit for the Delay Box (15.36).")
    for unit in _allied_support(europe):
        menu.counter(unit, f"Delay {describe(europe, unit)}", partial(europe.send, unit, DELAY_BOX))
    return menu


@STEPS.menu(Step.STRIKE)
def aim_special_weapons(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the hex in which to eliminate an Allied step (15.36).")
    for hex_ in {place_of(europe, unit) for unit in _allied_steps(europe)}:
        menu.place(hex_, f"Strike at {europe.names.describe_place(hex_)}", choose_allied_step(AXIS, place=hex_))
    return menu


@STEPS.menu(Step.STRIKE)
def choose_allied_step(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the Allied step to eliminate (15.36).")
    return offer_steps(europe, menu, [unit for unit in _allied_steps(europe) if place_of(europe, unit) == args.place])


@STEPS.menu(Step.FAVOUR)
def revive_directive(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the Production Directive that succeeds (15.36).")
    for card in _past_directives(europe):
        menu.card(card, f"Succeed with {europe.names.describe_card(card)}", production_success(AXIS, amount=card))
    return menu

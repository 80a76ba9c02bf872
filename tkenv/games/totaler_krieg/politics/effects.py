"""Performs the effects of cards and tables. Throughout, `args.amount` is the number of a line of the script."""

from functools import partial

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ..pack.card_spec import EVENTS_IN_A_COUNTRY, EffectSpec, faces
from ..rules.numbering import DELAY_BOX, NOWHERE, NUM_HEXES, STRATEGIC_WARFARE, TURN_TRACK
from ..rules.steps import STEPS
from ..rules.terms import FACTION_NAMES, FIRST_POLICY, MarkerKind, Option, Pile, Posture, Step, Token, War
from .card_text import Wording, sentence
from .europe import Europe
from .news import news
from .postures import end_policy, set_posture
from .reinforcements import enter
from .requirements import BOXES, POSTURES, WARS, holds, named_country, posture_in
from .rolls import modified, political_drm, roll_for, roll_on
from .script import Line
from .seasons import grant_listed
from .war import start_war

DIE_ROLLED = news("roll", "{faction} rolls {die}, with a modifier of {modifier:+d}.")
DIE_TESTED = news("roll", "{faction} rolls {die}, needing {number} or less.")
SELECTS = news("selection", "{faction} selects {country}.")
CARD_REMOVED = news("card removed", "{faction} removes {card} from the game.")
BONUS = news("bonus", "The Axis earns {number} VP (0.3).")

_FAILURES = {"supply": MarkerKind.SUPPLY_FAILURE, "command": MarkerKind.COMMAND_FAILURE}


def run_from(line: int, args: TaskArgs) -> tuple[Call, ...]:
    """The step that performs a line and those that follow it; none for NONE."""
    return () if line == NONE else (perform_effect(args.faction, country=args.country, land=args.land, amount=line),)


@STEPS.task
def roll_table(europe: Europe, args: TaskArgs) -> None:
    """Here `args.amount` is the table, or NONE for one that the pack lacks."""
    if args.amount != NONE:
        result = roll_for(europe, args.amount, args.faction, args.country)
        europe.then(*run_from(europe.script.tables[args.amount][result - 1], args))


@STEPS.task
def perform_effect(europe: Europe, args: TaskArgs) -> None:
    line = europe.script.lines[args.amount]
    effect = line.effect
    europe.then(*run_from(line.following, args))
    if not holds(europe, effect.when, args.faction, args.country):
        europe.then(*run_from(line.otherwise, args))
        return
    faction = FACTION_NAMES.index(effect.by) if effect.by else args.faction
    country = named_country(europe, effect.country) if effect.country else args.country
    land = europe.find(effect.land) if effect.land else args.land
    if not europe.board.plays[faction] or (effect.country and country == NONE) or (effect.land and land == NONE):
        return
    if effect.select:
        ask = select_friend if effect.select == "friend" else select_target
        europe.then(ask(faction, land=land, amount=args.amount))
    else:
        _act(europe, TaskArgs(faction, country, land, NONE, NOWHERE, args.amount))


def _heading(europe: Europe, line: Line) -> str:
    return "" if line.card == NONE else f"{europe.names.describe_card(line.card)}. "


def _selection(europe: Europe, args: TaskArgs) -> Menu:
    line = europe.script.lines[args.amount]
    then = Wording(europe.names, args.faction).action(line.effect).text
    menu = Menu(f"{_heading(europe, line)}Select a neutral country, and then {then}.")
    among, act = line.effect.among, partial(act_on_selection, args.faction, land=args.land, amount=args.amount)
    countries = [country for country in europe.neutrals() if not among or europe.name(country) in among]
    menu.each("country", countries, lambda country: (f"Select {europe.name(country)}", act(country=country)))
    return menu


@STEPS.menu(Step.CHOOSE_FRIEND)
def select_friend(europe: Europe, args: TaskArgs) -> Menu:
    return _selection(europe, args)


@STEPS.menu(Step.CHOOSE_TARGET)
def select_target(europe: Europe, args: TaskArgs) -> Menu:
    return _selection(europe, args)


@STEPS.task
def act_on_selection(europe: Europe, args: TaskArgs) -> None:
    europe.tell(SELECTS, faction=args.faction, country=args.country)
    _act(europe, args)


def _act(europe: Europe, args: TaskArgs) -> None:
    line = europe.script.lines[args.amount]
    effect = line.effect
    if effect.die_at_most and not _within_ceded_lands(europe, args.faction):
        return
    if effect.replacements or effect.minor_replacements:
        if grant_listed(europe, args, effect.replacements, effect.minor_replacements):
            europe.then(STEPS.call(Step.TAKE_REPLACEMENT, args.faction))
    elif effect.event:
        _befall(europe, args, line, effect.event)
    elif effect.roll:
        _roll(europe, args, line)
    elif effect.table:
        europe.then(roll_on(europe, effect.table, args.faction, args.country, args.land))
    elif effect.do:
        europe.then(*run_from(line.do, args))
    elif effect.choose:
        europe.then(choose_alternative(args.faction, country=args.country, land=args.land, amount=args.amount))
    elif effect.start:
        europe.then(start_war(args.faction, amount=WARS[effect.start]))
    elif effect.add:
        enter(europe, args.faction, effect)
    elif effect.remove_one:
        europe.then(give_up_card(args.faction, amount=args.amount))
    else:
        _change_displays(europe, args.faction, effect)


def _within_ceded_lands(europe: Europe, faction: int) -> bool:
    germany, die = europe.board.powers.germany, europe.roll()
    count = sum(bool(area.ceded) and area.country == germany for area in europe.areas[: europe.board.num_areas])
    # The Reich Annex marker lies in a capital, and not in the Ceded Lands Box.
    count -= sum(europe.counters[unit].place < NUM_HEXES for unit in europe.markers(Token.REICH_ANNEX))
    europe.tell(DIE_TESTED, faction=faction, die=die, number=count)
    return die <= count


def _roll(europe: Europe, args: TaskArgs, line: Line) -> None:
    die, drm = europe.roll(), 0 if line.effect.unmodified else political_drm(europe, args.faction, args.country)
    europe.tell(DIE_ROLLED, faction=args.faction, die=die, modifier=drm)
    result = next((number for span, number in line.roll.items() if modified(die, drm) in faces(span)), NONE)
    europe.then(*run_from(result, args))


def _befall(europe: Europe, args: TaskArgs, line: Line, event: str) -> None:
    effect, area_tables, amount = line.effect, list(europe.pack.cards.area_tables), 0
    if effect.failure:
        amount = _FAILURES[effect.failure]
    elif effect.box:
        amount = BOXES[effect.box]
    elif effect.area:
        amount = area_tables.index(effect.area) if effect.area in area_tables else NONE
    elif event == "production success":
        amount = line.card
    elif event == "ostland accord" and europe.displays.war == War.TOTAL_WAR:
        return  # whatever the card says, no Major Country capitulates then (the Designers Notes)
    if amount != NONE and (args.country != NONE or event not in EVENTS_IN_A_COUNTRY):
        europe.then(STEPS.tasks[event](args.faction, country=args.country, land=args.land, amount=amount))


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_alternative(europe: Europe, args: TaskArgs) -> Menu:
    lines = europe.script.lines
    about = f" for {europe.name(args.country)}" if args.country > 0 else ""
    menu = Menu(f"{_heading(europe, lines[args.amount])}Choose one course{about} (1.1.2).")
    for index, number in enumerate(lines[args.amount].choose):
        effect = lines[number].effect
        if effect.otherwise or holds(europe, effect.when, args.faction, args.country):
            menu.option(
                Option(Option.FIRST + index),
                sentence(Wording(europe.names, args.faction).effect(effect).in_one_line()),
                *run_from(number, args),
            )
    return menu


@STEPS.menu(Step.CHOOSE_COURSE)
def give_up_card(europe: Europe, args: TaskArgs) -> Menu:
    """The card must come from the hand (1.1.2)."""
    script, names = europe.script, europe.names
    line = script.lines[args.amount]
    menu = Menu(f"{_heading(europe, line)}Remove one {line.effect.remove_one} card from your hand (1.1.2).")
    for card in script.decks[args.faction].values():
        if europe.displays.cards[card].pile == Pile.HAND and names.card_specs[card].name == line.effect.remove_one:
            menu.card(card, f"Remove {names.describe_card(card)}", partial(_remove_card, europe, card))
    return menu


def _remove_card(europe: Europe, card: int) -> None:
    if europe.displays.cards[card].pile == Pile.HAND:
        europe.displays.cards[card].pile = Pile.REMOVED
        europe.tell(CARD_REMOVED, faction=europe.names.card_factions[card], card=card)


def _is_negotiable(posture: int) -> bool:
    return posture >= FIRST_POLICY and posture != Posture.OSTLAND


def _flip(europe: Europe, unit: int) -> None:
    """To the +2 side. A marker that is still on its way arrives when it would have."""
    counter = europe.counters[unit]
    if counter.place in (STRATEGIC_WARFARE, DELAY_BOX, TURN_TRACK):
        due = counter.due
        europe.send(unit, counter.place, face=1)
        counter.due = due


def _change_displays(europe: Europe, faction: int, effect: EffectSpec) -> None:
    script = europe.script
    deck = script.decks[faction]
    for unit in script.kinds.get(effect.flip or "", ()):
        _flip(europe, unit)
    for number in effect.remove:
        if number in deck:
            _remove_card(europe, deck[number])
    for box, policy in effect.set_policy.items():
        if _is_negotiable(posture_in(europe, box)):
            set_posture(europe, BOXES[box], POSTURES[policy])
    if effect.end_policy and _is_negotiable(ended := posture_in(europe, effect.end_policy)):
        end_policy(europe, ended)
    if effect.axis_vp:
        europe.displays.bonus_vp += effect.axis_vp
        europe.tell(BONUS, number=effect.axis_vp)

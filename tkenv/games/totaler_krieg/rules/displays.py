"""The part of a game that the printed map keeps on its tracks and displays, and the option cards."""

from typing import Annotated

from tkenv.jit.records import I8, I16, Flag, Keyed, Named, Record, array, record

from .numbering import MAX_CARDS, NUM_FACTIONS
from .terms import PostureBox

CardId = Annotated[I16, Named("card")]
WarId = Annotated[I8, Named("war")]


@record
class Card(Record):
    pile: Annotated[I8, Named("pile")]
    played: Flag  # is or has been a Current Card (Glossary)
    eligible: Flag  # its faction could have chosen it at its last selection, as every player can work out
    successes: I8  # of a Production Directive (15.32)


@record
class Hand(Record):
    """A faction's cards in use. `pending` is the game's only secret beside the dice: views hold NONE for another's."""

    current: CardId
    pending: CardId
    has_pending: Flag
    rearmed: I16  # the last year in which it revealed a Rearmament card, or 0 (1.1.3.3)
    attacked: I16  # the same for an Offensive card
    blitz: I8  # markers for its next Support Segment (2.2.4)
    pacific: WarId  # its Pacific War Status (13.8.7)


@record
class Stance(Record):
    posture: Annotated[I8, Named("posture")]


@record
class Delays(Record):
    """A faction's Delay DRMs as they were last reviewed (7.1)."""

    always: I8
    at_war: I8  # only for the counters of a country that no Policy or Truce affects
    air: I8  # likewise, and only for air units


@record
class Past(Record):
    """The conditional events that occur only once, and have (16). `State.case_yellow_used` is another."""

    ostland_accord: Flag
    their_finest_hour: Flag
    paris_threatened: Flag
    emergency_mobilization: Flag
    french_liberation: Flag
    operation_avalanche: Flag


@record
class Displays(Record):
    war: WarId
    postures: Annotated[list[Stance], array(Stance, len(PostureBox)), Keyed("posture box")]
    vp_box: I8  # from 0 to 4, or 5 for Automatic Victory
    axis_tide: Flag  # the side of the VP marker
    no_retreat: I8  # the box of that marker, or NONE
    ss_europa: I8  # likewise
    bonus_vp: I8  # for the Axis (0.3)
    verdict: I8  # an Automatic Victory: 1 for the Axis, -1 for the Allies
    uscl: I8
    civil_war: Annotated[I8, Named("area")]  # the Civil War Country, or NONE
    republican_support: Annotated[I8, Named("faction")]  # or NONE
    vichy: Flag  # France has become Vichy. Its land and units keep France's number
    past: Past
    delays: Annotated[list[Delays], array(Delays, NUM_FACTIONS), Keyed("faction")]
    hands: Annotated[list[Hand], array(Hand, NUM_FACTIONS), Keyed("faction")]
    cards: Annotated[list[Card], array(Card, MAX_CARDS), Keyed("card")]

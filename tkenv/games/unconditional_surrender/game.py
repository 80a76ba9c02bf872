"""Unconditional Surrender!, as one declaration."""

from tkenv.engine.definition import GameDef
from tkenv.engine.ledger import Recorded

from .chronicle import CHRONICLE
from .features.blunders import REFEREE
from .features.decisions import FEATURES
from .pack.format import FORMAT
from .pack.ruleset import UnconditionalSurrender, make_scene
from .politics.europe import Europe
from .rules import board, events, integrity, pieces, secrets, sequence, state, steps, terms, victory
from .ui.presenter import SurrenderPresenter
from .view.questions import SurrenderView
from .view.units import units_of

_POLITICAL = ("declare war", "diplomacy", "choose country", "choose set up")
_UNRECORDED = ("owned", "mainland", "crosses", "enters", "ends", "production", "aided", "boxed", "drawn")

GAME = GameDef(
    name="unconditional-surrender",
    module=__name__,
    rules_version=1,
    factions={"axis": +1, "western": -1, "soviet": -1},
    segments=terms.Segment,
    board=board.Board,
    state=state.State,
    scratch=state.Scratch,
    context=Europe,
    format=FORMAT,
    build=UnconditionalSurrender,
    steps=steps.STEPS.gather(f"{__package__}.rules", f"{__package__}.politics"),
    events=events.EVENTS,
    score=victory.score,
    clock=sequence.clock,
    count_steps=pieces.count_steps,
    reindex=pieces.reindex,
    check=integrity.check_position,
    conceal=secrets.conceal,
    determinize=secrets.determinize,
    recorded=Recorded(("world", "tracks", "areas", "countries", "cities"), _UNRECORDED),
    features=FEATURES,
    referee=REFEREE,
    chronicle=CHRONICLE,
    political_kinds=_POLITICAL,
    strategic_kinds=(*_POLITICAL, "choose unit", "invade"),
    counters=units_of,
    scene=make_scene,
    view=SurrenderView,
    presenter=SurrenderPresenter,
)

"""The Supreme Commander, as one declaration."""

from tkenv.engine.definition import GameDef
from tkenv.engine.ledger import Recorded
from tkenv.engine.parts import Shortcuts

from .chronicle import CHRONICLE
from .features.blunders import REFEREE
from .features.decisions import FEATURES
from .pack.format import FORMAT
from .pack.ruleset import SupremeCommander, set_up_events
from .politics.europe import Europe
from .rules import board, events, integrity, pieces, secrets, sequence, state, steps, terms, victory
from .ui.presenter import SupremePresenter
from .view.questions import SupremeView
from .view.scene import make_scene
from .view.units import units_of

_POLITICAL = ("diplomacy", "pressure", "declare war", "annex", "choose power", "choose course")
_UNRECORDED = ("researched", "strategic_moves", "entered", "courted", "rebuffed", "rebuffed_in", "bombed")

GAME = GameDef(
    name="supreme-commander",
    module=__name__,
    rules_version=1,
    factions={"axis": +1, "western": -1, "soviet": -1},
    segments=terms.Segment,
    die_sides=terms.DIE,
    board=board.Board,
    state=state.State,
    scratch=state.Scratch,
    context=Europe,
    format=FORMAT,
    build=SupremeCommander,
    steps=steps.STEPS.gather(f"{__package__}.rules", f"{__package__}.politics"),
    events=events.EVENTS,
    score=victory.score,
    clock=sequence.clock,
    count_steps=pieces.count_steps,
    reindex=pieces.reindex,
    check=integrity.check_position,
    conceal=secrets.conceal,
    determinize=secrets.determinize,
    censor=events.censor,
    recorded=Recorded(("world", "areas", "nations", "towns"), _UNRECORDED),
    set_up_events=set_up_events,
    shortcuts=Shortcuts(before_offer=steps.forget_alike),
    features=FEATURES,
    referee=REFEREE,
    chronicle=CHRONICLE,
    political_kinds=_POLITICAL,
    strategic_kinds=(*_POLITICAL, "purchase", "research", "beach"),
    view=SupremeView,
    presenter=SupremePresenter,
    counters=units_of,
    scene=make_scene,
)

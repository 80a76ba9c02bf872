"""Munich War 1938, as one declaration."""

from tkenv.engine.definition import GameDef

from .chronicle import CHRONICLE
from .features.blunders import REFEREE
from .features.decisions import FEATURES
from .pack.format import FORMAT
from .pack.ruleset import MunichWar, make_scene
from .rules import board, determinize, events, fog, pieces, state, steps, terms, victory
from .rules.integrity import check_position
from .ui.presenter import MunichWarPresenter
from .view import MunichWarView, units_of

GAME = GameDef(
    name="munich-war",
    module=__name__,
    rules_version=2,
    factions={"axis": +1, "allied": -1},
    segments=terms.Segment,
    board=board.Board,
    state=state.State,
    scratch=state.Scratch,
    format=FORMAT,
    build=MunichWar,
    steps=steps.STEPS.gather(f"{__package__}.rules"),
    events=events.EVENTS,
    set_up_events=events.set_up_events,
    score=victory.score,
    count_steps=pieces.count_steps,
    reindex=pieces.rebuild_index,
    check=check_position,
    conceal=lambda rules, state, side: fog.conceal(rules.board, state, rules.scratch, side),
    determinize=determinize.determinize,
    censor=events.censor,
    features=FEATURES,
    referee=REFEREE,
    chronicle=CHRONICLE,
    counters=units_of,
    scene=make_scene,
    view=MunichWarView,
    presenter=MunichWarPresenter,
)

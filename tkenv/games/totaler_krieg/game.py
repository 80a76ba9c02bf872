"""Totaler Krieg!, as one declaration."""

from typing import Any

from tkenv.engine.definition import GameDef
from tkenv.engine.ledger import Recorded
from tkenv.engine.parts import Shortcuts
from tkenv.engine.words import word

from .chronicle import CHRONICLE
from .fast.almanac import Almanac
from .fast.prefetching import prefetch_games
from .fast.routine import ROUTINE_MENUS, play_routine
from .fast.supply import begin_supply_cache, end_supply_cache
from .features.declaration import FEATURES
from .features.history import REFEREE
from .pack.format import FORMAT
from .pack.integrity import check_position
from .pack.ruleset import TotalerKrieg
from .politics.europe import Europe
from .politics.news import LOG, set_up_events
from .rules.board import Board
from .rules.numbering import NOWHERE
from .rules.pieces import count_steps, rebuild_index
from .rules.secrets import conceal, determinize
from .rules.sequence import clock
from .rules.stacking import forget_check
from .rules.state import Scratch, State
from .rules.steps import STEPS
from .rules.terms import Segment, Step
from .rules.victory import score
from .ui.presenter import TotalerKriegPresenter
from .view.battles import TotalerKriegView
from .view.scene import make_scene

_POLITICS = tuple(word(step) for step in Step if Step.CHOOSE_CARD <= step <= Step.CHOOSE_COURSE)
_INVASIONS = ("place fleet", "place convoy", "convoy mode", "escort", "face beachhead", "keep beachhead", "go ashore")
_UNRECORDED = ("pending", "has_pending", "eligible", "blitz", "provoked", "expelling", "infantry", "armor", "colonial")


def _forget_history(rules: Any, state: State) -> None:
    counters = rules.europe(state).table
    counters["came_from"], counters["came_in"] = NOWHERE, 0


GAME = GameDef(
    name="totaler-krieg",
    module=__name__,
    rules_version=2,  # when it is raised, review `like_versions`
    factions={"axis": +1, "western": -1, "soviet": -1},
    segments=Segment,
    board=Board,
    state=State,
    scratch=Scratch,
    context=Europe,
    format=FORMAT,
    build=TotalerKrieg,
    steps=STEPS.gather(f"{__package__}.rules", f"{__package__}.politics"),
    events=LOG,
    set_up_events=set_up_events,
    recorded=Recorded(("case_yellow_used", "displays", "shores", "areas"), but=_UNRECORDED),
    score=score,
    clock=clock,
    count_steps=count_steps,
    reindex=rebuild_index,
    check=check_position,
    conceal=conceal,
    determinize=determinize,
    forget_history=_forget_history,
    features=FEATURES,
    political_kinds=_POLITICS,
    strategic_kinds=(*_POLITICS, *_INVASIONS),
    referee=REFEREE,
    chronicle=CHRONICLE,
    shortcuts=Shortcuts(
        forget_check, begin_supply_cache, end_supply_cache, prefetch_games, play_routine, ROUTINE_MENUS, Almanac
    ),
    scene=make_scene,
    view=TotalerKriegView,
    presenter=TotalerKriegPresenter,
)

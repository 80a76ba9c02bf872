"""The scenarios on offer and the games in a saves folder."""

import hashlib
import logging
import re
import secrets
import threading
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import tkenv
from tkapp.server.errors import NotFoundError
from tkapp.server.exports import Export
from tkapp.server.roster import HUMAN, Roster
from tkapp.server.session import Session, summary
from tkapp.server.store import Folder, Record, Seat, Settings
from tkenv import Game, SaveError, TkError
from tkenv.catalogue.games import GAMES
from tkenv.catalogue.scenarios import is_family, load_ruleset
from tkenv.engine.seeds import checked_seed
from tkenv.files import unknown
from tkenv.render import to_svg
from tkenv.ui import Json, presenter_for, presenter_of

GAME_ID = re.compile(r"[0-9a-f]{12}")
TUTOR = "greedy"
DRAWN_GOALS = "The seed draws the map, the armies, the attacker and the objectives. The Score tab lists them."

log = logging.getLogger(__name__)


class Library:
    def __init__(self, saves: Path, roster: Roster) -> None:
        saves.mkdir(parents=True, exist_ok=True)
        self._saves, self._roster = saves, roster
        self._lock = threading.Lock()
        self._sessions: dict[str, Session] = {}
        self._held: dict[str, ExitStack] = {}  # the lock on each folder that this server has opened

    def catalogue(self) -> Json:
        entries = self._roster.entries().values()
        return {
            "scenarios": [
                _scenario_card(name) | {"agents": self._roster.able(tkenv.scenario_info(name))}
                for name in _shortest_first()
            ],
            "tutorials": [name for name in _by_game() if _scenario_card(name)["has_tutorial"]],
            "agents": [{"id": entry.id, "label": entry.label, "group": entry.group} for entry in entries],
            "default_agent": self._roster.default,
            "saves": sorted(self._save_cards(), key=lambda card: card["updated"], reverse=True),
        }

    def new_game(self, scenario: str, seats: Mapping[str, str], seed: int | None) -> str:
        seed = checked_seed(seed)
        return self._add(Game(_shipped(scenario), seed), seats, seed)

    def new_tutorial(self, scenario: str) -> str:
        tutorial = presenter_for(Game(_shipped(scenario), 0)).tutorial
        if tutorial is None:
            raise TkError(f"{scenario} has no tutorial")
        game = Game(scenario, tutorial.seed)
        return self._add(game, _seats(game, tutorial.faction, TUTOR), tutorial.seed, tutorial=True)

    def adopt(self, game: Game, faction: str | None = None) -> str:
        """Add a game, with a person as `faction` (by default the one to move) against the default agent."""
        view = game.view(faction)
        return self._add_played(game, _seats(game, view.faction, self._roster.default_for(view.info)))

    def resume(self, export: Export, faction: str | None = None, opponent: str | None = None) -> str:
        """Add a game with the players that its file names, but for a person as `faction`, or another `opponent`."""
        game, person = export.game, export.game.view(faction or export.faction()).faction
        if export.players is None:
            return self.adopt(game, person)
        seats = export.players.seats
        agents = {name: seat.agent for name, seat in seats.items()}
        bots = [agent for agent in agents.values() if agent != HUMAN]
        if faction and agents[faction] != HUMAN:  # the person changes places with that bot
            agents = {name: agents[faction] if agent == HUMAN else agent for name, agent in agents.items()}
            agents[faction] = HUMAN
        if opponent and (not bots or HUMAN not in agents.values()):
            agents = _seats(game, person, opponent)
        elif opponent:
            agents = {name: HUMAN if agent == HUMAN else opponent for name, agent in agents.items()}
        known = {HUMAN, *self._roster.entries()}
        for seat in seats.values():
            if seat.agent in agents.values() and seat.agent not in known:
                raise TkError(
                    f"That game was played with the bot {seat.label!r:.60}, which is not here. Start tk play in the "
                    "folder that holds its run, or name an opponent: tk play FILE --vs AGENT"
                )
        return self._add_played(game, agents)

    def _add_played(self, game: Game, agents: Mapping[str, str]) -> str:
        try:
            presenter_for(game).milestones(game.events())  # which narrates it too
        except (LookupError, TypeError, ValueError) as problem:
            raise SaveError(f"the saved game's log is damaged: {problem!r:.100}") from None
        return self._add(game, agents, checked_seed(None))

    def session(self, game_id: str) -> Session:
        with self._lock:
            session = self._sessions.get(game_id)
            if session is None or session.closed:
                session = self._sessions[game_id] = Session(self._hold(self._folder(game_id)), self._roster)
            return session

    def delete(self, game_id: str) -> None:
        with self._lock:
            folder = self._hold(self._folder(game_id))
            if session := self._sessions.pop(game_id, None):
                session.close()
            self._held.pop(game_id).close()
            folder.delete()

    def close(self) -> None:
        """Stop every bot, and answer every waiting page."""
        with self._lock:
            for session in self._sessions.values():
                session.close()
            while self._held:
                self._held.popitem()[1].close()

    def _hold(self, folder: Folder) -> Folder:
        if folder.path.name not in self._held:
            held = ExitStack()
            held.enter_context(folder.sole_use())
            self._held[folder.path.name] = held
        return folder

    def _folder(self, game_id: str) -> Folder:
        if not GAME_ID.fullmatch(game_id) or not (folder := Folder(self._saves / game_id)).exists():
            raise NotFoundError("There is no such game. It may have been deleted.")
        return folder

    def _add(self, game: Game, agents: Mapping[str, str], seed: int, tutorial: bool = False) -> str:
        if agents.keys() != set(game.factions):
            raise TkError(f"seats: name one player for each of {', '.join(game.factions)}")
        seats = {name: Seat(agent=agents[name], label=self._roster.label(agents[name])) for name in game.factions}
        self._roster.check(agents, game)
        status = presenter_for(game).status(game.view())
        folder = Folder(self._saves / secrets.token_hex(6))
        try:
            folder.path.mkdir(parents=True)
            with self._lock:
                self._hold(folder)
        except OSError as problem:
            raise SaveError(f"cannot write to {self._saves}: {problem.strerror}") from None
        record = Record(
            version=1,
            seats=seats,
            settings=Settings(auto_defence=tutorial),
            tutorial=tutorial,
            duties={name: dict.fromkeys(presenter_for(game).duties if tutorial else (), "ask") for name in agents},
            bot_seed=int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:4]),  # a bot must not learn the dice
            summary=summary(game, status),
            position=folder.add(game),
        )
        folder.write(record)
        session = Session(folder, self._roster, game)
        with self._lock:
            self._sessions[session.id] = session
        return session.id

    def _save_cards(self) -> list[Json]:
        cards = []
        for path in self._saves.glob("*"):
            try:
                record = self._folder(path.name).read()
            except NotFoundError:
                continue
            except TkError as problem:  # one damaged save must not hide the others
                log.warning("A saved game is left out of the list: %s", problem)
                continue
            seats = {faction: seat.label for faction, seat in record.seats.items()}
            cards.append({"id": path.name, "seats": seats, **record.summary.model_dump()})
        return cards


def _shortest_first() -> list[str]:
    """The families come after the scenarios."""
    return sorted(tkenv.scenarios(), key=lambda name: (is_family(name), tkenv.scenario_info(name).turns))


@cache
def preview(scenario: str) -> str:
    """The set-up as SVG."""
    rules = load_ruleset(_shipped(scenario))
    return to_svg(rules.scene(rules.opening(0)))


def _by_game() -> list[str]:
    """The scenarios, in the order in which their games are registered."""
    order = [entry.name for entry in GAMES]
    games = {name: tkenv.scenario_info(name).game for name in _shortest_first()}
    return sorted(games, key=lambda name: order.index(games[name]) if games[name] in order else len(order))


@cache
def _scenario_card(name: str) -> Json:
    info, presenter, drawn = tkenv.scenario_info(name), presenter_of(name), is_family(name)
    turns = f"{info.turns} turns, {info.first_turn} to {info.last_turn}"
    length = f"{turns if info.turns > 1 else f'1 turn, {info.first_turn}'}; {info.ground_units} units"
    return {
        "name": name,
        "title": info.title,
        "game": info.game.replace("-", " ").title(),
        "description": info.description,
        "factions": info.factions,
        "length": f"One of many is shown: {info.turns} turns, {info.ground_units} units" if drawn else length,
        "goals": [DRAWN_GOALS] if drawn else presenter.goals,
        "has_tutorial": presenter.tutorial is not None,
    }


def _shipped(scenario: str) -> str:
    """A request never names a file."""
    if scenario not in tkenv.scenarios():
        raise NotFoundError(unknown("scenario", scenario[:60], tkenv.scenarios()))
    return scenario


def _seats(game: Game, person: str, opponent: str) -> dict[str, str]:
    return {faction: HUMAN if faction == person else opponent for faction in game.factions}

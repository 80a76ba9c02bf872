"""Plays a scenario at random, asks the engine and the reference the same questions, and notes what they cover."""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction

import tkenv
from reference import odds
from reference.movement import reach
from reference.supply import is_supplied
from reference.world import MARKERS, Piece, Position, World

ENOUGH = 5  # cases of each situation


def _without(*symbols):
    return lambda position, piece: replace(
        position, pieces=tuple(other for other in position.pieces if other is piece or other.symbol not in symbols)
    )


def _unmarked(kind):
    return lambda position, _: replace(position, markers=tuple(m for m in position.markers if m[0] != kind))


def _in_clear_weather(*weathers):
    return lambda position, piece: (
        replace(position, turn="June-July") if position.weather(piece.place) in weathers else position
    )


def _edited(edit):
    """The same position in another scenario, which `edit` gives from the world."""
    latest = [None, None]

    def change(position, _):
        if latest[0] is not position.world:
            latest[:] = position.world, World(position.world.scenario | edit(position.world))
        return replace(position, world=latest[1])

    return change


def _hexsides(**renamed):
    """The map with some hexside features turned into others, or into nothing."""

    def edit(world):
        sides = defaultdict(list)
        for feature, chains in world.map["hexsides"].items():
            sides[renamed.get(feature, feature)] += chains
        return {"map": world.map | {"hexsides": sides}}

    return _edited(edit)


def _hexes(**fields):
    def edit(world):
        land = {hex_: spec | fields for hex_, spec in world.land.items()}
        return {"map": world.map | {"hexes": world.map["hexes"] | land}}

    return _edited(edit)


def _no_box(faction):
    """The map with nothing leading to or from a faction's boxes."""

    def edit(world):
        closed = {name: {"faction": faction} for name, box in world.boxes.items() if box["faction"] == faction}
        return {"map": world.map | {"boxes": world.boxes | closed}}

    return _edited(edit)


def _no_neutrals(world):
    return {"conquered": {area: "western" for area in world.map["areas"] if not world.faction(area)}}


# A case covers a feature when taking the feature away changes the reference's answer.
_SHARED = {
    "air units": _without("air"),
    "detachments and logistics": _without(*MARKERS),
    "neutrals": _edited(_no_neutrals),
    "ceded lands": _edited(lambda _: {"ceded": {}, "dependents": {}}),
    "Central Asia": _no_box("soviet"),
    "straits": _hexsides(strait=None),
    "sea hexsides": _hexsides(sea=None),
    "mountains": _hexsides(mountain=None),
    "roads": _hexsides(road=None),
    "railways": _hexsides(rail=None),
}
FEATURES = {
    "supply": {
        **_SHARED,
        "convoys": _edited(lambda _: {"convoys": {}}),
        "a Western box": _no_box("western"),
        "ice": _hexes(ice=False),
        "the limit of one road": _hexsides(road="rail"),
    },
    "reach": {
        **_SHARED,
        "rivers": _hexsides(river=None),
        "rough terrain": _hexes(terrain="clear"),
        "mud": _in_clear_weather("mud"),
        "storms": _in_clear_weather("storms"),
        "snow": _in_clear_weather("snow"),
        "supply failure": _unmarked("supply failure"),
        "command failure": _unmarked("command failure"),
    },
}


def position_of(world, view):
    pieces = []
    for unit in view.units():
        fields = vars(unit) | {"faction": world.faction(unit.nation)}
        pieces.append(Piece(**{name: fields[name] for name in Piece.__dataclass_fields__}))
    return Position(world, tuple(pieces), tuple(view.markers()), view.turn, view.segment)


def _offered(view, kind):
    return {getattr(action, kind) for action in map(view.action, view.legal_actions()) if action.kind == kind}


def _names(pieces):
    return [piece.name for piece in pieces]


class Comparison:
    def __init__(self):
        self.differences = defaultdict(list)  # by topic
        self.cases = defaultdict(Counter)  # by topic, then situation
        self.positions = Counter()  # by topic
        self._where = ""

    def _compare(self, topic, question, engine, reference, *situations):
        self.cases[topic].update(["all", *situations])
        if engine != reference:
            self.differences[topic].append(f"{self._where}, {question}: engine {engine}, reference {reference}")

    def _note_features(self, topic, ask, position, piece, answer):
        if isinstance(position.world.scenario.get("map"), dict):
            for feature, take_away in FEATURES[topic].items():
                if self.cases[topic][feature] < ENOUGH and ask(take_away(position, piece), piece) != answer:
                    self.cases[topic][feature] += 1

    def play(self, label, scenario, rng, decisions, every=1):
        """Compares at one in `every` of the first decisions of the Movement and Combat Phases, until a conquest."""
        world, game = World(scenario), tkenv.Game(scenario, seed=rng.randrange(2**32))
        phase, moved, under_way, count = None, set(), None, 0
        while count < decisions and not game.is_over:
            view = game.view()
            if any(view.status(country) != "active" for country in scenario["countries"]):
                return
            opening = phase != (view.turn, view.phasing, view.segment)
            if opening:
                phase, moved, under_way = (view.turn, view.phasing, view.segment), set(), None
            action = rng.choice(game.legal_actions())
            if view.decision_kind in ("move", "attack"):
                self._where = f"{label}, decision {count}"
                position = position_of(world, view)
                if under_way:
                    self._carry_on(view, position, *under_way)
                if count % every == 0:
                    self._supply(view, position, is_new=count == 0)
                    if count == 0:
                        self._geography(view, position)
                    if view.decision_kind == "move":
                        self._reach(view, position, moved, rng)
                    else:
                        self._odds(view, position, rng)
                if view.decision_kind == "move":
                    action, under_way = self._move(view, position, action, moved, under_way, rng)
                elif opening:
                    self._support(game, position, rng)
                count += 1
            game.step(action)

    def _geography(self, view, position):
        for hex_ in position.world.land:
            engine = view.controller(hex_), view.weather(hex_), view.in_enemy_zoc(hex_)
            reference = position.controller(hex_), position.weather(hex_), bool(position.ezoc(view.faction, hex_))
            self._compare("geography", hex_, engine, reference, f"control {reference[0]}", reference[1])

    def _supply(self, view, position, is_new):
        self.positions["supply"] += 1
        for piece in (piece for piece in position.pieces if piece.symbol != "air"):
            supplied = is_supplied(position, piece)
            self._compare("supply", piece, view.is_supplied(piece.name), supplied, "in" if supplied else "out")
            if is_new:
                self._note_features("supply", is_supplied, position, piece, supplied)

    def _compare_reach(self, view, position, piece, found, *situations):
        engine = {place: min(spent, piece.movement) for place, spent in view.destinations(piece.name).items()}
        # The engine counts the points that a finished unit cannot use as spent.
        reference = {place: piece.movement if end.finished else end.spent for place, end in found.items()}
        differing = engine.items() ^ reference.items()
        engine, reference = (dict(sorted(differing & side.items())) for side in (engine, reference))
        self._compare("reach", f"{position.segment} of {piece}", engine, reference, *situations)

    def _reach(self, view, position, moved, rng):
        self.positions["reach"] += 1
        world = position.world
        waiting = [p for p in position.pieces if p.faction == view.phasing and p.is_ground and p.name not in moved]
        for piece in rng.sample(waiting, min(len(waiting), 8)):
            found = reach(position, piece)
            situations = {position.segment}
            if not is_supplied(position, piece):
                situations.add("unsupplied and moving" if found else "unsupplied and still")
            if found and piece.place in world.boxes:
                situations.add("leaving a box")
            if found and piece.faction == "axis" and piece.nation != "Germany":
                situations.add("Axis Exp unit" if odds.is_expeditionary(position, piece) else "Axis minor")
            for place in found:
                if place in world.boxes:
                    situations.add("entering a box")
                elif found[place].captures:
                    overrun = odds.defenders(position, place)
                    situations.add(f"overrun in {position.weather(place)}" if overrun else "entering a marker's hex")
            self._compare_reach(view, position, piece, found, *situations)
            if found or "unsupplied and still" not in situations:
                self._note_features("reach", reach, position, piece, found)
            if found and self.cases["reach"]["an HQ stops an overrun"] < ENOUGH:
                disarmed = tuple(replace(p, symbol="infantry") if p.symbol == "hq" else p for p in position.pieces)
                if piece in disarmed and reach(replace(position, pieces=disarmed), piece) != found:
                    self.cases["reach"]["an HQ stops an overrun"] += 1

    def _move(self, view, position, action, moved, under_way, rng):
        """The move to play, by preference a capture, and the unit and its Arrival if that leaves it under way."""
        piece = next(piece for piece in position.pieces if piece.name == view.subject)
        found = reach(position, piece, under_way[1] if under_way and under_way[0] == piece.name else None)
        captures = sorted(place for place in _offered(view, "hex") if place in found and found[place].captures)
        if captures:
            place = rng.choice(captures)
            moved.add(piece.name)
            return view.find_action(hex=place), (piece.name, found[place])
        if view.action(action).option != "another unit":
            moved.add(piece.name)
        return action, None

    def _carry_on(self, view, position, name, arrival):
        piece = next(piece for piece in position.pieces if piece.name == name)
        found = reach(position, piece, arrival)
        self._compare_reach(view, position, piece, found, "going on after a capture" if found else "ended by a capture")

    def _battles(self, view, position):
        """Each enemy stack that can be attacked, with the units that could attack it."""
        for target in sorted({p.place for p in position.pieces if p.is_ground and p.faction != view.phasing}):
            if target in position.world.land and (attackers := odds.possible_attackers(position, view.phasing, target)):
                yield target, attackers

    def _odds(self, view, position, rng):
        self.positions["odds"] += 1
        for target, possible in list(self._battles(view, position)) * 2:  # two draws of attackers and HQs for each
            attackers = rng.sample(possible, rng.randint(1, len(possible)))
            if not odds.may_attack_together(position, attackers):
                continue
            hqs = [
                rng.choice([None, *odds.attack_supporters(position, target, attackers)]),
                rng.choice([None, *odds.supporters(position, target, odds.defenders(position, target))]),
            ]
            names = [hq and hq.name for hq in hqs]
            engine = view.odds(target, _names(attackers), *names)
            reference = _, _, shifts, column = odds.odds(position, target, attackers, *hqs)
            ranged = [side for side, hq in zip(("attack support", "defence support"), hqs, strict=True) if hq]
            if max(shifts.get("attacker air", 0), -shifts.get("defender air", 0)) > 1:
                self.cases["odds"]["several air units"] += 1
            self._compare(
                "odds",
                f"{position.segment} on {target} by {_names(attackers)} with {names}",
                (engine.attack, engine.defence, engine.shifts, engine.column),
                reference,
                *(position.segment, position.weather(target), column, *ranged),
                *(f"{reason} {shift:+}" for reason, shift in shifts.items()),
            )

    def _support(self, game, position, rng):
        """Declares each attack in a copy of the game, to see which units and HQs the engine offers."""
        view = game.view()
        for target, attackers in self._battles(view, position):
            attack, defence, *_ = odds.odds(position, target, attackers)
            if Fraction(attack, defence) < Fraction(1, 3) or not odds.may_attack_together(position, attackers):
                continue
            self._compare("support", f"{target} as a target", target in _offered(view, "hex"), True)
            if target not in _offered(view, "hex"):
                continue
            trial = game.clone()
            trial.step(view.find_action(hex=target))
            if (now := trial.view()).decision_kind == "choose attackers":
                self._compare("support", f"attackers of {target}", _offered(now, "unit"), set(_names(attackers)))
            while (now := trial.view()).decision_kind == "choose attackers":
                trial.step(next(action for action in now.legal_actions() if now.action(action).unit))
            for kind, hqs in (
                ("attack support", odds.attack_supporters(position, target, attackers)),
                ("defence support", odds.supporters(position, target, odds.defenders(position, target))),
            ):
                now = trial.view()
                offered = _offered(now, "unit") if now.decision_kind == kind else set()
                situation = f"{kind} {'on offer' if hqs else 'lacking'}"
                self._compare("support", f"{kind} at {target}", offered, set(_names(hqs)), situation)
                if offered:
                    trial.step(rng.choice(trial.legal_actions()))

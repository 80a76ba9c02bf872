"""An independent account of a game's steps, kept from its events and its scenario's data alone."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

OUT_OF_PLAY = {"pool", "delay", "turn track", "conquered", "interned", "aside", "removed"}
ARMOR = {"armor", "mechanized", "cav-mech", "helicopter"}
COSTS_NOTHING = {
    "arrival", "logistics", "failure", "return to base", "air", "contest",
    "detachment", "move", "displaced", "retreat", "advance", "delay", "convoy", "beachhead", "voyage",
}  # fmt: skip


@dataclass
class Battle:
    result: str
    target: str
    bad_weather: bool
    hits: Counter = field(default_factory=Counter)  # by whether the attacker took them
    last_hit_killed: dict = field(default_factory=dict)
    retreats: dict = field(default_factory=lambda: {True: [], False: []})


class Audit:
    """`follow` events, and an AssertionError tells of a step that no rule accounts for."""

    def __init__(self, rules):
        self.pack, self.scenario = rules.pack, rules.pack.scenario
        self.models = dict(zip(rules.names.counters, rules.names.models, strict=True))
        self.hexes = self.pack.map.all_hexes()
        self.places = dict.fromkeys(self.models, "aside")
        self.faces = dict.fromkeys(self.models, 0)
        self.turn = self.phasing = self.segment = self.battle = self.overrun = self.remnant = None
        self.fallen, self.bought, self.balance = set(), [], Counter()

    def face(self, unit):
        return self.models[unit].faces[self.faces[unit]]

    def steps(self, unit):
        return self.face(unit).steps if self.face(unit).values and self.places[unit] not in OUT_OF_PLAY else 0

    def faction(self, unit):
        return self.scenario.countries.get(self.models[unit].nation)

    def stack(self, place):
        return [unit for unit, at in self.places.items() if at == place and self.steps(unit)]

    def compare(self, view):
        for name in self.models:
            unit = view.unit(name)
            in_play = unit.steps * (unit.place not in OUT_OF_PLAY)
            assert (unit.place, in_play) == (self.places[name], self.steps(name)), f"the log loses track of {name}"

    def follow(self, events):
        for event in events:
            if event.kind == "segment":
                self.close_segment()
                self.turn, self.phasing, self.segment = (event.details[key] for key in ("turn", "faction", "segment"))
            elif event.kind == "combat":
                self._close_battle()
                self._open_battle(event)
            elif event.kind == "country falls":
                assert (self.phasing, self.segment) == ("axis", "conditional events")
                self.fallen.add(event.details["country"])
            elif event.unit is not None:  # markers, news and changes to the displays cost no step
                self._change(event)

    def close_segment(self):
        self._close_battle()
        assert not any(self.balance.values()), f"organization made or lost steps: {self.balance}"
        assert self.overrun is None and self.remnant is None
        self._check_replacements()
        self.fallen, self.bought = set(), []

    def _change(self, event):
        unit, cause = event.unit, event.kind
        assert event.origin == self.places[unit], f"{event} starts in the wrong place"
        if cause == "overstacking" and self.remnant is None:
            self._check_overstacked(event.place if event.origin == "pool" else event.origin)
        before = self.steps(unit)
        self.places[unit], self.faces[unit] = event.place, event.details["face"]
        change, nation = self.steps(unit) - before, self.models[unit].nation
        assert change == event.details["steps"], event
        where = event.place if event.origin in OUT_OF_PLAY else event.origin

        if cause in COSTS_NOTHING:
            assert change == 0, event
            self._travel(event)
        elif cause == "set up":
            assert self.segment is None and event.origin == "aside", event
        elif cause == "replacement":
            assert (event.origin, change, self.faction(unit)) == ("pool", 1, self.phasing), event
            self.bought.append(unit)
        elif cause in ("combination", "breakdown", "conversion"):
            assert self.segment == "organization" or (cause == "breakdown" and self.fallen), event
            fortified = cause == "conversion" and change == 2 and self.face(unit).symbol == "fortress"  # 2.3.2.1
            self.balance[cause, nation, where] += change - fortified
        elif cause == "elimination":
            assert change < 0 and (self.segment, self.phasing) == ("organization", self.faction(unit)), event
        elif cause == "overrun":
            assert change == -1 and not self.stack(where) and self.faction(unit) != self.phasing, event  # 3.2
            self.overrun = where
        elif cause in ("loss", "overstacking"):
            self._lose_step(event, change)
        elif cause == "conquest":
            assert nation in self.fallen or (change == 0 and self.models[unit].exile_of in self.fallen), event
            assert change <= 0 or (change, nation, self.models[unit].colonial) == (1, "France", True), event  # 16.1.1
        elif cause == "internment":
            assert change <= 0 and self.fallen, event
        else:
            assert cause == "repatriation" and event.origin == "interned" and change in (0, 1), event

    def _travel(self, event):
        if event.kind in ("move", "advance") and self.overrun is not None:
            assert event.place == self.overrun, "a unit was overrun by nobody"
            self.overrun = None
        if event.kind == "retreat":
            assert self.battle is not None, f"{event} follows no combat"
            path = self.battle.retreats[self.faction(event.unit) == self.phasing]
            if event.place not in path:
                path.append(event.place)

    def _lose_step(self, event, change):
        """A loss is one step, unless the Force Pool has nothing to stand for the other of two (4.2.6.2)."""
        model = self.models[event.unit]
        if change == 1:
            assert event.origin == "pool" and self.remnant is None, event
            self.remnant = (event.place, model.nation)
            return
        if self.remnant is not None:
            assert (change, self.remnant) == (-2, (event.origin, model.nation)), event
        else:
            assert change == -1 or (change == -2 and not self._pool_could_replace(model)), event
        if event.kind == "loss":
            assert self.battle is not None, f"{event} follows no combat"
            attacker = self.faction(event.unit) == self.phasing
            self.battle.hits[attacker] += 1
            self.battle.last_hit_killed[attacker] = self.remnant is None and event.place in OUT_OF_PLAY
        self.remnant = None

    def _pool_could_replace(self, parent):
        spares = {
            "armor" if model.faces[0].symbol in ARMOR else "infantry"
            for unit, model in self.models.items()
            if self.places[unit] == "pool" and model.nation == parent.nation and model.colonial >= parent.colonial
            if model.faces[0].steps == 1 and not (model.faces[0].values or "-0").endswith("-0")
            if not model.elite and not model.ss and model.faces[0].symbol != "hq"
        }
        return spares >= set([*parent.parts, "infantry", "infantry"][:2])

    def _check_overstacked(self, place):
        stack = self.stack(place)
        symbols = Counter(self.face(unit).symbol for unit in stack)
        assert (
            len(stack) > 3
            or sum(map(self.steps, stack)) > 6
            or symbols["hq"] > 1
            or symbols["fortress"] + symbols["port-a-fort"] > 1
            or len({self.models[unit].nation for unit in stack}) > 1
            or self.hexes[place].limited_stacking
        ), f"{place} lost a step to overstacking with only {stack} (9)"

    def _turn_spec(self):
        return next(turn for turn in self.pack.charts.turns if self.turn.startswith(turn.name))

    def _open_battle(self, event):
        assert self.segment in ("blitz combat", "regular combat"), event
        table, roll = self.pack.charts.combat, event.details
        result = table.rows[roll["die"] - 1][table.columns.index(roll["column"])]
        zone = self.pack.map.areas[self.hexes[event.place].area].weather
        stated = self.scenario.weather
        weather = (stated.get(self.turn) if isinstance(stated, dict) else stated) or getattr(self._turn_spec(), zone)
        self.battle = Battle(result, event.place, weather != "clear")

    def _close_battle(self):
        """Each side loses what the table says, and a step for each hex that it owes and does not retreat."""
        battle, self.battle = self.battle, None
        if battle is None:
            return
        retreat, losses = battle.result.split()
        attacker, defender = map(int, losses.split("/"))
        hexes = int(retreat[2]) - battle.bad_weather if retreat.startswith("Dr") else 0  # 11.2
        if hexes:
            assert not battle.retreats[True], battle
        elif not battle.retreats[True]:  # 4.2.4.1
            attacker, hexes = attacker + 1, int(retreat != "Ad")
        assert len(battle.retreats[False]) <= hexes, battle
        defender += hexes - len(battle.retreats[False])
        for side, owed in ((True, attacker), (False, defender)):
            paid = battle.hits[side]
            assert paid == owed or (paid < owed and battle.last_hit_killed.get(side)), f"{battle} owed {owed}"
        if battle.hits[False] < defender:
            survivors = self.stack([battle.target, *battle.retreats[False]][-1])
            assert all(self.faction(unit) == self.phasing for unit in survivors), battle

    def _check_replacements(self):
        """No country takes more steps, or more armor, than the schedule gives it (1.3.3, 6.2)."""
        if not self.bought:
            return
        seasonal = self.segment == "replacements"
        assert self._turn_spec().seasonal if seasonal else self.segment == "conditional events"
        due, minor = defaultdict(Counter), 0
        for entry in self.scenario.schedule:
            if entry.faction == self.phasing and self.turn in entry.turns:
                minor += entry.minor_replacements * seasonal
                for nation, steps in (entry.replacements if seasonal else entry.conditional_replacements).items():
                    due[nation].update(
                        all=steps.infantry + steps.armor + steps.colonial, armor=steps.armor + steps.colonial
                    )
        for unit in self.bought:
            symbol = self.models[unit].faces[0].symbol
            due[self.models[unit].nation].subtract(all=1 + (symbol in ("airborne", "marine")), armor=symbol in ARMOR)
        for nation, left in due.items():
            excess = max(0, -left["all"], -left["armor"])
            minor -= excess
            assert excess == 0 or (minor >= 0 and self.pack.map.areas[nation].kind != "major"), (
                f"{nation} took more replacements in {self.turn} than its schedule gives"
            )

"""A stand-in for the page, for tests of the server."""

import pytest

import tkenv

ORIGIN = "http://127.0.0.1:8000"
SCENARIO = "case-white"
FIRST, SECOND = tkenv.scenario_info(SCENARIO).factions


class Page:
    """Keeps what a page keeps: the latest snapshot, and the log."""

    def __init__(self, client, game_id):
        self.client, self.id, self.url, self.beats = client, game_id, f"/api/games/{game_id}", []
        self.take(client.get(self.url))

    @classmethod
    def new(cls, client, first="human", second="greedy", **more):
        wish = {"scenario": SCENARIO, "seats": {FIRST: first, SECOND: second}, "seed": 5} | more
        return cls(client, client.post("/api/games", json=wish).json()["id"])

    def take(self, response):
        assert response.status_code == 200, response.text
        self.now = response.json()
        self.beats[self.now["first_beat"] :] = self.now["beats"]
        return self.now

    def send(self, what, **more):
        turn = {"version": self.now["version"], "since": len(self.beats)}
        return self.client.post(
            f"{self.url}/{what}", json=turn | {"selection": self.now["controls"]["selection"]} | more
        )

    def post(self, what, **more):
        return self.take(self.send(what, **more))

    def poll(self):
        return self.take(self.client.get(self.url, params={"since": len(self.beats), "after": self.now["version"]}))

    def replay(self):
        """The replies that make up the replay: its outline, and then each mark's scenery."""
        first = self.client.get(f"{self.url}/replay")
        version, marks = first.json()["version"], range(len(first.json()["marks"]))
        return [first, *(self.client.get(f"{self.url}/replay/{mark}?version={version}") for mark in marks)]

    def wait(self):
        while self.now["thinking"]:
            self.poll()
        return self

    def move(self):
        """Click a piece and then one of its destinations."""
        version = self.now["version"]
        for piece in self.now["controls"]["pieces"]:
            self.post("gesture", gesture={"clear": True})
            self.post("gesture", gesture={"hex": self.now["position"][piece]["hex"], "piece": piece})
            for hex_, target in self.now["controls"]["hexes"].items():
                if target["tone"] == "go" and self.post("gesture", gesture={"hex": hex_})["version"] > version:
                    return
        pytest.fail("no piece can move")

    def reach_movement(self):
        while not any("move" in step["label"].lower() for step in self.status["sequence"] if step["current"]):
            self.post("finish")
            self.wait()
        return self

    @property
    def status(self):
        return self.now["scenery"]["status"]

    def exported(self, folder):
        (folder / "export.tkgame").write_bytes(self.client.get(f"{self.url}/export").content)
        return tkenv.Game.load(folder / "export.tkgame")

"""Plays on the page as a person does, with the mouse. It reads the server's answers only to decide where to click."""

import math
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Locator, Page, Response

Json = dict[str, Any]
MARGIN = 200  # pixels around a stack that is to be dragged
ECHO_SECONDS, ECHO_PIXELS = 0.55, 10  # within these, the page takes a second click for half of a double click


class Player:
    """Marches a few stacks at the nearest enemy in each phase, and attacks wherever it can."""

    def __init__(self, page: Page, moves_per_phase: int = 2) -> None:
        self.page = page
        self.moves_per_phase = moves_per_phase
        self.clicks = 0  # and drags and keys
        self._answer: Json = {}
        self._answers: list[Response] = []
        page.on("response", lambda answer: self._answers.append(answer) if answer.request.method == "POST" else None)
        self._phase: object = None
        self._tried: set[str] = set()
        self._last_click = -math.inf, (0.0, 0.0)

    def start(self, url: str, scenario: str, seats: dict[str, str], seed: int) -> None:
        """Begin a game from the start screen, with the dice seeded."""
        self.page.route(
            "**/api/games",
            lambda route: route.continue_(post_data={**(route.request.post_data_json or {}), "seed": seed}),
            times=1,
        )
        self.page.goto(url)
        self.page.click(f'[data-scenario="{scenario}"]')
        for faction, seat in seats.items():
            self.page.select_option(f'select[data-seat="{faction}"]', seat)
        self.page.click("#begin")
        time.sleep(ECHO_SECONDS)
        self.wait()

    def open(self, url: str) -> None:
        self.page.goto(url)
        self.wait()

    def wait(self) -> None:
        """Until a person can act or the game is over, skipping the bots' playback."""
        self.page.wait_for_function(
            """() => {
                const skip = document.querySelector("#skip");
                if (document.body.dataset.state === "busy" && skip?.checkVisibility()) skip.click();
                return ["ready", "over"].includes(document.body.dataset.state);
            }"""
        )

    @property
    def is_over(self) -> bool:
        return self.page.get_attribute("body", "data-state") == "over"

    @property
    def version(self) -> int:
        return int(self.page.get_attribute("body", "data-version") or "")

    @property
    def api(self) -> str:
        address = urlsplit(self.page.url)
        return f"http://{address.netloc}/api/games/{address.fragment.rsplit('/', 1)[-1]}"

    def pieces(self) -> dict[str, str]:
        """The hex in which each piece is drawn."""
        drawn = self.page.eval_on_selector_all(
            "[data-piece][data-hex]", "all => all.map(each => [each.dataset.piece, each.dataset.hex])"
        )
        return dict(drawn)

    def send(self, click: Callable[[], None]) -> int:
        """Make a click that the page sends to the server, wait for what follows, and return the HTTP status."""
        with self.page.expect_response(lambda response: response.request.method == "POST") as sent:
            click()
        self.wait()
        self.clicks, self._answer = self.clicks + 1, self._answers[-1].json()  # the page may have sent more by itself
        self._answers.clear()
        return sent.value.status

    def press(self, button: str) -> int:
        return self.click(f'button[data-button="{button}"]')

    def click(self, selector: str) -> int:
        """Press a button on whichever side is farther from the last click, which spares a wait."""
        element = self.page.locator(selector)
        element.wait_for()
        x, y = element.evaluate(
            """element => {
                element.scrollIntoView({ block: "nearest" });
                const { x, y, width, height } = element.getBoundingClientRect();
                return [x + width / 2, y + height / 2];
            }"""
        )
        sides = [(x - ECHO_PIXELS, y), (x + ECHO_PIXELS, y)]
        return self._click_at(max(sides, key=lambda point: math.dist(point, self._last_click[1])))

    def _click_at(self, point: tuple[float, float]) -> int:
        when, where = self._last_click
        if math.dist(point, where) < ECHO_PIXELS:
            time.sleep(max(0, when + ECHO_SECONDS - time.monotonic()))

        def click() -> None:
            self.page.mouse.click(*point)
            self._last_click = time.monotonic(), point

        return self.send(click)

    def click_hex(self, name: str) -> int:
        """A highlighted hex, or else the stack in it."""
        target = self.page.locator(f'[data-target="{name}"]')
        if not target.count():
            target = self.page.locator(f'[data-piece][data-hex="{name}"]')
        return self._click_at(self.bring_into_view(target.last))

    def drag(self, origin: str, place: str) -> int:
        """The stack in one hex to another."""
        self.bring_into_view(self.page.locator(f'[data-piece][data-hex="{origin}"]').last, MARGIN)
        x, y, scale = self.page.evaluate(
            """({ x, y }) => {
                const { a, d, e, f } = document.querySelector("[data-piece]").ownerSVGElement.getScreenCTM();
                return [a * x + e, d * y + f, a];
            }""",
            start := self.map["hexes"][origin],
        )
        end = self.map["hexes"][place]

        def drag() -> None:
            self.page.mouse.move(x, y)
            self.page.mouse.down()
            self.page.mouse.move(x + scale * (end["x"] - start["x"]), y + scale * (end["y"] - start["y"]), steps=2)
            self.page.mouse.up()

        return self.send(drag)

    @cached_property
    def map(self) -> Json:
        found: Json = self.page.request.get(f"{self.api}/map").json()
        return found

    def bring_into_view(self, element: Locator, margin: int = 0) -> tuple[float, float]:
        """Drag the map until nothing but the map lies at the element's centre, and within some pixels of it."""
        for _ in range(12):
            x, y, visible, middle_x, middle_y = element.evaluate(
                """(element, margin) => {
                    const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
                    let map = element;
                    while (map.parentElement instanceof SVGElement) map = map.parentElement;
                    const frame = map.closest(".board") ?? map;
                    const point = middle(element.getBoundingClientRect());
                    const visible = [[0, 0], [-1, -1], [1, 1]].every(([dx, dy]) => {
                        const top = document.elementFromPoint(point[0] + dx * margin, point[1] + dy * margin);
                        return frame.contains(top) && (dx !== 0 || !top.closest("button"));
                    });
                    return [...point, visible, ...middle(frame.getBoundingClientRect())];
                }""",
                margin,
            )
            if visible:
                return x, y
            self.page.mouse.move(middle_x, middle_y)
            self.page.mouse.down(button="middle")  # which pans even from a unit
            across, down = (max(-250, min(250, gap)) for gap in (middle_x - x, middle_y - y))
            self.page.mouse.move(middle_x + across, middle_y + down, steps=3)
            self.page.mouse.up(button="middle")
        raise RuntimeError(f"{element} cannot be brought into view")

    def snapshot(self) -> Json:
        if self._answer.get("version") != self.version:
            self._answer = self.page.request.get(self.api).json()
        return self._answer

    def click_once(self) -> None:
        now = self.snapshot()
        controls, status = now["controls"], now["scenery"]["status"]
        if (phase := (status["turn"], status["phasing"], status["sequence"])) != self._phase:
            self._phase, self._tried = phase, set()
        buttons = [button["id"] for button in controls["buttons"] if button["id"] not in ("next", "cancel", "march")]
        finish = next((name for name in ("end", "advance none", "option:done") if name in buttons), None)
        tones = {name: target["tone"] for name, target in controls["hexes"].items()}
        attacks = [name for name in tones if tones[name] == "attack" and name not in self._tried]
        places = [name for name in tones if tones[name] in ("go", "risky")]
        stacks = {now["position"][name]["hex"] for name in controls["pieces"]} - self._tried
        may_move = "end" in buttons and len(self._tried) < self.moves_per_phase

        if cards := [card["button"] for card in controls["cards"] if card["button"]]:
            self.press(cards[0])
        elif "attack" in buttons:
            self._tried.add(controls["selection"]["hex"])
            self.press("attack")
        elif (landing := f"hex:{controls['selection']['hex']}") in buttons:
            self.press(landing)
        elif attacks:
            self._tried.add(attacks[0])
            self.click_hex(attacks[0])
        elif places and (finish is None or (finish == "end" and controls["selection"]["pieces"])):
            self.click_hex(min(places, key=lambda name: self._distance_to_enemy(now, name)))
            if finish == "end" and self.snapshot()["controls"]["selection"]["pieces"]:
                self.send(lambda: self.page.keyboard.press("Escape"))
        elif may_move and stacks:
            self._tried.add(stack := max(sorted(stacks), key=lambda name: self._distance_to_enemy(now, name)))
            self.click_hex(stack)
        elif buttons:
            self.press(finish or next((name for name in buttons if not name.startswith("toggle:")), buttons[0]))
        else:
            self.click_hex(now["position"][controls["pieces"][0]]["hex"])
        if self._answer.get("error") or self._answer.get("problem"):
            raise RuntimeError(self._answer.get("error") or self._answer["problem"])

    def play_until(self, done: Callable[[], bool], clicks: int = 500) -> None:
        for _ in range(clicks):
            if done():
                return
            self.click_once()
        raise RuntimeError(f"Stuck after {clicks} clicks at: {self.page.inner_text('#prompt')}")

    def _distance_to_enemy(self, now: Json, name: str) -> float:
        centres = {name: (each["x"], each["y"]) for name, each in self.map["hexes"].items()}
        owners = {piece: self.map["pieces"][piece.partition("@")[0]]["faction"] for piece in now["position"]}
        enemies = [at["hex"] for piece, at in now["position"].items() if owners[piece] != now["viewer"]]
        return min((math.dist(centres[name], centres[enemy]) for enemy in enemies), default=0)

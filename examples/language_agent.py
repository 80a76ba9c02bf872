"""An agent that asks a language model, or any other function from text to text.

python examples/language_agent.py --model HuggingFaceTB/SmolLM2-135M-Instruct     # needs `pip install transformers`
"""

import argparse
from collections import Counter
from collections.abc import Callable

import tkagents
import tkenv


class LanguageAgent:
    """An answer that cannot be read is sent back with what was wrong. After `tries`, it plays the first action."""

    def __init__(self, ask: Callable[[str], str], tries: int = 2) -> None:
        self.ask, self.tries = ask, tries
        self.answers = Counter[str]()  # how often each try was the one that could be read

    def act(self, view: tkenv.View) -> int:
        question = view.to_text()
        for attempt in range(1, self.tries + 1):
            answer = self.ask(question)
            try:
                action = view.parse_action(answer)
            except tkenv.IllegalActionError as problem:
                question = f"{view.to_text()}\n\nYou answered {answer[:200]!r}, but {problem}."
            else:
                self.answers[f"read at try {attempt}"] += 1
                return action
        self.answers["never read"] += 1
        return view.legal_actions()[0]


def local_model(name: str) -> Callable[[str], str]:
    """A chat model from the Hugging Face Hub, or from a folder."""
    from transformers import pipeline

    chat = pipeline("text-generation", name, dtype="float32")

    def ask(question: str) -> str:
        begun = [{"role": "user", "content": question}, {"role": "assistant", "content": "Answer:"}]
        return chat(begun, max_new_tokens=12, do_sample=False)[0]["generated_text"][-1]["content"]

    return ask


def play(agent: LanguageAgent, scenario: str, seed: int, decisions: int) -> tkenv.Game:
    """As the first faction, against `greedy`, until the game ends or the agent has made so many decisions."""
    game, opponent = tkenv.Game(scenario, seed), tkagents.load("greedy")
    while not game.is_over and agent.answers.total() < decisions:
        game.step((agent if game.to_move == game.factions[0] else opponent).act(game.view()))
    return game


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", required=True)
    parser.add_argument("--scenario", default="case-white")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--decisions", type=int, default=1000)
    options = parser.parse_args()
    player = LanguageAgent(local_model(options.model))
    print(play(player, options.scenario, options.seed, options.decisions), dict(player.answers))

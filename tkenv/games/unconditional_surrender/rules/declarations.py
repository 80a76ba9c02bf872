"""What may be declared in the Declare War Phase (10.1). `politics.war` has the consequences."""

from tkenv.engine.actions import offer
from tkenv.engine.agenda import pop
from tkenv.jit.kernels import kernel

from .lands import NUM_COUNTRIES
from .state import Scratch, State
from .steps import STEPS, offer_option, then_with
from .terms import AXIS, FIRST_COUNTRY, SOVIET, WESTERN, Option, Status, Step


@kernel
def may_declare(state: State, faction: int) -> bool:
    """On a neutral country (10.1.1.1)."""
    world = state.world
    if faction == AXIS:
        return not (world.appeasement and world.pact)
    return not (world.appeasement or world.pact or (faction == SOVIET and world.treaty))


@kernel
def offer_wars(state: State, scratch: Scratch, faction: int) -> None:
    offer_option(scratch, Option.DONE)
    if faction == AXIS and state.world.appeasement:
        offer_option(scratch, Option.WAR_ON_THE_WEST)
    if faction == AXIS and state.world.pact:
        offer_option(scratch, Option.WAR_ON_THE_SOVIETS)
    for nation in range(NUM_COUNTRIES if may_declare(state, faction) else 0):
        if state.countries[nation].status == Status.NEUTRAL:
            offer(scratch.offers, FIRST_COUNTRY + nation)


@kernel
def declare_war(state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    elif action < FIRST_COUNTRY:
        then_with(state, Step.WAR_ON_FACTION, faction, WESTERN if action == Option.WAR_ON_THE_WEST else SOVIET)
    else:
        then_with(state, Step.WAR_ON_COUNTRY, faction, picked)


STEPS.decision(Step.DECLARE_WAR, offer_wars, declare_war)
STEPS.words(
    Step.DECLARE_WAR,
    "You may declare war. A country that is attacked joins an enemy faction at once (10.1).",
    done="Declare no more wars",
    war_on_the_west="Declare war on the Western faction",
    war_on_the_soviets="Declare war on the Soviet faction",
    country="Declare war on {picked}",
)

"""The outbreak of war (12.2), which a change of Posture may bring at any moment."""

from ..rules.numbering import ASIDE, DELAY_BOX, NUM_FACTIONS
from ..rules.terms import Group, War
from .europe import Europe
from .news import news

WAR_STATE = news("war state", "{war} is now in effect (12).")


def release_group(europe: Europe, group: int, faction: int) -> None:
    """Put a faction's counters of a Group that are still aside in the Delay Box, if their country is active for it."""
    for unit in europe.gazetteer.groups.get(group, ()):
        if europe.counters[unit].place == ASIDE and europe.is_active(europe.board.prints[unit].nation, faction):
            europe.send(unit, DELAY_BOX)


def enter_war_state(europe: Europe, war: War) -> None:
    """Move the War State marker on. Leaving Pre-War brings in the Outbreak of War units."""
    before = europe.displays.war
    if war <= before:
        return
    europe.displays.war = war
    europe.tell(WAR_STATE, war=war)
    for faction in range(NUM_FACTIONS if before == War.PRE_WAR else 0):
        release_group(europe, Group.OUTBREAK_OF_WAR, faction)

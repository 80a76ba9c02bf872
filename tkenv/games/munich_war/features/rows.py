"""The feature columns. Values lie roughly between -1 and 2, and a column that does not apply is 0.

Columns are only ever appended: checkpoints find theirs by name.
"""

from tkenv.jit.records import F32, Record, record


@record
class Row(Record):
    """One legal action, from the side of the faction that decides."""

    # What is picked
    passes: F32  # done, stay, or the default deployment
    detours: F32  # another unit, a waypoint, elsewhere, or off the map
    by_rail: F32
    by_sea: F32
    by_air: F32
    commits: F32  # everything, the Mobile table, or bombing units
    bombs_city: F32
    picks_counter: F32

    # The counter that is picked, or that the decision is about
    attack: F32  # / 6
    defence: F32  # / 6
    movement: F32  # / 6
    steps: F32  # / 2
    is_mechanized: F32
    is_army: F32
    is_static: F32
    is_airstrike: F32
    is_airlift: F32
    is_special: F32
    is_german: F32
    in_reserve: F32
    refit_gain: F32  # / 6: factors for each Replacement Point
    starts_in_zoc: F32

    # The hex that is picked, or in which the counter stands
    supplied: F32
    enemy_distance: F32  # / 8, at most 12 hexes
    approach: F32  # / 4
    in_enemy_zoc: F32
    cover: F32  # / 2: shifts
    has_fort: F32
    on_rail: F32
    at_home: F32
    stack_defence: F32  # / 8: those there already
    overstacks: F32
    invades: F32
    threat: F32  # / 16: enemy attack factors within three hexes
    danger: F32  # / 8: the column on which they could attack
    friends_adjacent: F32  # / 6
    retreat_losses: F32

    # Victory points, / 5
    points_taken: F32  # by ending here, or what is at stake in the target
    points_guarded: F32  # of a hex of ours, the more the closer the enemy
    points_shielded: F32  # of those next to it
    is_centre: F32
    goal_distance: F32  # / 12: to the best hex that we do not hold
    goal_approach: F32  # / 4
    goal_pull: F32  # points / (1 + distance), summed; change from where the counter is
    home_pull: F32  # the same over threatened hexes of ours

    # The best attack that a unit there could join
    best_column: F32  # / 8
    attack_gain: F32  # what it adds to that attack's worth
    attack_share: F32  # its share of the worth, if the units yet to move came too

    # The attack that is picked or under way
    column: F32  # / 8
    column_shortfall: F32  # / 4: below an attack with everything
    defender_losses: F32  # expected steps
    attacker_losses: F32
    clear_chance: F32  # that the hex falls
    defender_strength: F32  # / 8
    defender_hemmed: F32  # the share of its neighbours that it cannot retreat to unharmed
    other_targets: F32  # / 3
    has_air: F32

    # An air unit there
    air_worth: F32  # what its columns add to the attack that its nation could mount
    flak: F32
    air_differential: F32

    # Axial coordinates / 32. `grid_r` is 0 only in a row that has no hex
    grid_q: F32
    grid_r: F32

    # What tells actions apart that are otherwise alike
    option_number: F32  # / 16
    counter_number: F32  # / 1024
    place_number: F32  # / 4096, of a target or a place that is off the map

    garrisons_capital: F32  # the hex is a capital of our side's with an enemy near, and no other unit is in it


@record
class Piece(Record):
    """A land unit in a hex, from the side of the faction that decides."""

    grid_q: F32
    grid_r: F32
    ours: F32
    hostile: F32
    attack: F32  # / 6
    defence: F32
    movement: F32
    steps: F32  # / 2
    is_mechanized: F32


@record
class Array(Record):
    powers: F32  # / 4
    overrun: F32  # powers that must roll for surrender
    units: F32  # / 40
    strength: F32  # / 100: attack factors that both sides can see
    in_contact: F32  # / 20: stacks
    pull: F32  # / 10: points / (1 + distance of its nearest stack), over the hexes that it could take
    mass: F32  # / 100: the same for every stack, by its units
    garrisons: F32  # / 20: the points of its own hexes that it occupies


@record
class Overview(Record):
    """The whole game, from the Axis's side. It holds only what both sides know."""

    time_used: F32
    turns_left: F32  # / 8
    axis_phasing: F32
    storms: F32
    before_movement: F32
    movement: F32
    combat: F32
    intervention_due: F32
    score: F32  # / 10
    axis: Array
    allied: Array


# What these are worth to the Axis beside its score and steps.
SHAPING = {"axis_pull": 0.3, "allied_pull": -0.3, "axis_mass": 0.3, "allied_mass": -0.1}

"""The feature columns. Values lie roughly between -1 and 2, and a column that does not apply is 0.

Columns are only ever appended: checkpoints find theirs by name. *Worth* is counted in steps of land units.
"""

from tkenv.jit.records import F32, Record, record


@record
class Row(Record):
    """One legal action, from the side of the faction that decides."""

    # What is picked
    passes: F32  # done, stay, hold or withdraw
    detours: F32  # it only changes the way of asking, or gives a unit up
    commits: F32  # all, fight on, invade, or the usual set-up
    picks_counter: F32
    picks_place: F32
    amount: F32  # / 10; or the number of a Sea Zone
    identity_option: F32
    identity_question: F32
    # The counter that is picked, or that the decision is about
    identity_kind: F32
    identity_power: F32  # that pays for it, or that the decision is about
    strength: F32  # / 8
    movement: F32  # / 6
    is_corps: F32
    is_army: F32
    is_hq: F32
    is_armor: F32
    is_fixed: F32  # a land unit that cannot march
    is_fighter: F32
    is_bomber: F32
    is_fleet: F32
    is_submarine: F32
    is_decoy: F32
    is_minor: F32
    reduced: F32
    stranded: F32  # no enemy city can be reached overland
    imbalance: F32  # / 30: the enemy's strength less ours, within five hexes of it
    # Spending
    cost: F32  # / 100, with any overdraft doubled
    funds: F32  # / 200
    income: F32  # / 200
    fielded: F32  # / 10: the power's counters of that type in play
    wanted: F32  # / 5: the corps of that type that its armies and cities lack, or that its cities do
    level: F32  # / 4: of this technology; or for a unit, the lower of the two on land
    lag: F32  # / 4: how far the enemy is ahead in it
    # The place that is picked, or in which the counter is
    goal_distance: F32  # / 40: movement points to an enemy city, more for one that matters less or has enough facing it
    goal_approach: F32  # / 4, as are the other approaches
    enemy_distance: F32  # / 20: hexes to an enemy unit overland
    enemy_approach: F32
    rear_approach: F32  # to a city of ours that matters
    outflanked: F32  # / 4: how much nearer to those an enemy close by is
    prize: F32  # / 4: the worth of taking it
    guarding: F32  # / 4: the worth of a garrison, if it would have no other
    keeps_capital: F32  # and it is a Major Power's capital that an enemy is near
    relief: F32  # a corps that has not moved could take its place
    ward_approach: F32  # to a city that needs a garrison, or a stronger one; or the worth of the most needed
    raider_approach: F32  # to the enemy stack that is nearest to those cities, for its distance
    mate_approach: F32  # to a reduced army that it could fill
    completes: F32  # 1 with such an army, and less with corps with which it could form one
    in_ezoc: F32
    threat: F32  # / 16: the strongest attack that could come
    risk: F32  # the steps that this adds to the losses from it
    prospect: F32  # the worth that it adds to the best attack from there
    promise: F32  # the worth of that attack if a unit that has not moved joined in
    flanking: F32
    screening: F32  # / 6: threatened hexes that only its Zone of Control would cover
    friends_here: F32  # / 6: in corps equivalents; or in the air or at sea, counters
    friends_adjacent: F32  # / 3: hexes
    cover: F32  # / 2: the terrain's defence
    supplied: F32
    rail_distance: F32  # / 4: to a line of supply
    supporting: F32  # / 3: for an HQ, the battles within its range
    supplying: F32  # / 3: and the units that need it for supply
    overstacks: F32
    undoes: F32  # it goes back to no purpose, or leaves a capital to the enemy
    # At sea and in the air
    is_port: F32
    port_approach: F32  # for a stranded corps
    cargo: F32  # / 2: stranded corps that wait there, less the fleets that do
    rivals: F32  # / 3: enemy counters that are, or could be, in the way
    beach: F32  # the worth of invading there, or of the best invasion
    bridgehead: F32  # / 40: the `goal_distance` of the best port that it could sail to, or 6
    engaged: F32  # / 10: our stacks that touch the enemy in that Air Zone
    # The combat that is picked or under way
    column: F32  # / 7
    harm: F32  # steps that the enemy is expected to lose
    self_harm: F32
    clears: F32  # the chance that the defenders cannot hold the hex
    gain: F32  # the worth that this adds
    is_defending: F32
    # The nation that is picked
    identity_country: F32
    leaning: F32  # / 3: towards us
    chance: F32
    country_worth: F32  # / 30: its MSP
    armies_near: F32  # / 30: our strength within three hexes of its cities
    # Axial coordinates / 32. `grid_r` is 0 only in a row that has no hex
    grid_q: F32
    grid_r: F32
    origin_q: F32
    origin_r: F32
    pick_number: F32  # / 4096: what tells actions apart that are otherwise alike


@record
class Piece(Record):
    """A land unit in a hex, from the side of the faction that decides."""

    grid_q: F32
    grid_r: F32
    ours: F32
    hostile: F32
    strength: F32  # / 8
    steps: F32  # / 3
    movement: F32  # / 6
    is_armor: F32
    is_hq: F32


@record
class Might(Record):
    """The Axis, or the Allies together."""

    strength: F32  # / 150
    planes: F32  # / 10, Decoys included
    ships: F32  # / 10
    treasury: F32  # / 300
    income: F32  # / 300
    land_technology: F32  # / 8: the levels of its Major Powers
    other_technology: F32  # / 8


@record
class Overview(Record):
    """The whole game, from the Axis's side. It holds only what every faction knows."""

    time_used: F32
    turns_left: F32  # / 18, at most 2
    date: F32  # / 52: the rulebook's number of the turn
    season: F32  # / 9, from Jan-Feb
    axis_phasing: F32
    soviet_phasing: F32
    segment: F32  # / 10
    mud: F32
    snow: F32
    russian_winter: F32
    score: F32  # / 10
    victory_locations: F32  # / 12: the Axis's
    axis_cities: F32  # / 60
    eastern_front: F32  # the scenario has no West
    is_late: F32  # it began in 1944 or later
    poland_fighting: F32
    france_fighting: F32
    italy_active: F32
    soviet_war: F32
    usa_active: F32
    soviet_collapse: F32
    axis: Might
    allied: Might


# What these are worth to the Axis beside its score and steps.
SHAPING = {
    "victory_locations": 0.8,
    "axis_cities": 1.5,
    "axis_strength": 1.5,
    "allied_strength": -1.5,
    "axis_land_technology": 1.6,
    "allied_land_technology": -1.0,
    "axis_treasury": 0.25,
    "allied_treasury": -0.2,
    "axis_planes": 0.8,
    "allied_planes": -0.7,
}

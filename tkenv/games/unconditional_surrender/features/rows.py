"""The feature columns. Values lie roughly between -1 and 2, and a column that does not apply is 0.

Columns are only ever appended: checkpoints find theirs by name. *Worth* is counted in steps of armies.
"""

from tkenv.jit.records import F32, Record, record


@record
class Row(Record):
    """One legal action, from the side of the faction that decides."""

    # What is picked
    passes: F32  # done, stay or hold
    detours: F32  # steering by hand, leaving a fort, or going without supply
    commits: F32  # will commit, attack again, sail on, set up on the map, or draw from the cup
    embarks: F32
    invades: F32
    rebases: F32
    bombs: F32
    fortifies: F32
    picks_counter: F32
    picks_place: F32
    identity_option: F32
    # The counter that is picked, or that the decision is about
    identity_kind: F32
    quality: F32  # / 4: an army's modifier in today's weather
    is_army: F32
    is_mobile: F32
    is_garrison: F32
    is_fighter: F32
    is_bomber: F32
    is_convoy: F32
    is_warship: F32
    is_marker: F32
    is_minor: F32
    reduced: F32
    sorties: F32  # / 6
    short_of_supply: F32  # / 2
    fortified: F32
    stranded: F32  # no enemy city can be reached overland
    points_left: F32  # / 10: movement points, after this step
    begun: F32
    cost: F32  # / 5: production
    funds: F32  # / 20: that its country has
    arrears: F32  # / 20: what that country's refits and new units would cost
    # The place that is picked, or in which the counter is
    goal_distance: (
        F32  # / 20: movement points to an enemy city, plus more for one that matters less; 6 if there is none
    )
    goal_approach: F32  # / 4, as are the other approaches
    prize: F32  # / 4: the National Will that is won by taking it, or its worth in the scenario
    guarding: F32  # / 4: the same for a city of ours, the more the nearer the enemy
    barring: F32  # / 4: the worth of the cities of ours that an enemy could walk into, but for an army there
    ward_distance: F32  # / 20: hexes to an empty city of ours, plus more for one that is safer or matters less
    ward_approach: F32
    enemy_distance: F32  # / 20: hexes to an enemy army overland
    enemy_approach: F32
    gap_distance: F32  # / 20: the same, plus more for each army of ours that faces it
    gap_approach: F32
    capital_distance: F32  # / 40: to the main enemy capital
    capital_approach: F32
    in_ezoc: F32
    threat: F32  # / 16: the enemy's strength within three hexes
    imbalance: F32  # / 32: the enemy's strength less ours, within eight
    friends_adjacent: F32  # / 3
    friends_near: F32  # / 6: within two hexes
    ways_back: F32  # / 3: neighbours that it could retreat to, or that keep it from being Isolated
    cover: F32  # a city or rough terrain
    has_fort: F32
    supplied: F32  # 1 near a line to home, and a half near a line to a friendly port
    overruns: F32  # enemy air or naval units are there
    prospect: F32  # the worth of the best attack from there
    bad_weather: F32  # / 2
    targets_in_range: F32  # / 6: enemy armies that are in contact with ours, within five hexes
    planes_near: F32  # / 3: other air units of ours within five hexes
    provokes: F32  # the Axis would set off West Invaded or East Invaded there
    against_ally: F32  # it would attack the other Ally, or take its city
    # By sea
    is_port: F32
    port_distance: F32  # / 10: to a friendly port with room, for an army that has no use where it is
    port_approach: F32
    has_convoy: F32  # one that can still sail
    cargo: F32  # / 2: stranded armies that wait there
    waiting: F32  # / 2: for a ship, stranded armies anywhere that have no convoy with them
    embarking: F32  # / 2: and those that have one
    dependents: F32  # / 3: units of ours there that need supply by sea, the fewer the more convoys are with them
    bridgeheads: F32  # / 2: free ports of ours from which an enemy city can be reached
    voyage: F32  # / 10: movement points
    exposure: F32  # / 2: Sea Zones on the safest way in which it can be intercepted
    traces: F32  # it is a supply line
    full_supply: F32
    landing_force: F32  # / 2: armies that are ready to invade in this Sea Zone, or in one with a marker
    beach: F32  # the worth of the best invasion hex there, or of this one
    # The combat that is picked or under way
    mobile_worth: F32
    assault_worth: F32  # with the units that are or could be marked to join it
    win_chance: F32  # of DR or better for the attacker
    harm: F32  # steps, or Sorties / 3, that the enemy is expected to lose
    self_harm: F32
    gain: F32  # the worth that this adds
    is_defending: F32
    helpers: F32  # / 2
    air_edge: F32  # whether we have an air unit in range, less whether the enemy has
    # The country that is picked
    identity_country: F32
    identity_question: F32
    country_size: F32  # / 12: its National Will
    leans_to_us: F32
    leans_away: F32
    armies_near: F32  # / 4: ours within three hexes of it
    cup_worth: F32  # the chance that a draw helps, less the chance that it hurts
    # Axial coordinates / 32. `grid_r` is 0 only in a row that has no hex
    grid_q: F32
    grid_r: F32
    pick_number: F32  # / 4096: what tells actions apart that are otherwise alike
    origin_q: F32  # of the unit that would go there
    origin_r: F32
    undoes: F32  # an army goes back to no purpose, or leaves a capital to the enemy
    keeps_capital: F32  # an army in a capital of ours that the enemy is near: 1 for a great power's, or a half
    is_southern: F32  # a Sea Zone of the Warm Zone


@record
class Piece(Record):
    """An army in a hex, from the side of the faction that decides."""

    grid_q: F32
    grid_r: F32
    ours: F32
    hostile: F32
    quality: F32  # / 4
    steps: F32  # / 2
    is_mobile: F32
    short_of_supply: F32  # / 2


@record
class Array(Record):
    """The Axis, or the two Allies together."""

    strength: F32  # / 100
    short_of_supply: F32  # / 10: armies
    planes: F32  # / 30: Sorties that its air units have left
    ships: F32  # / 30: likewise


@record
class Overview(Record):
    """The whole game, from the Axis's side. It holds only what every faction knows."""

    time_used: F32
    turns_left: F32  # / 24, at most 2
    date: F32  # / 72: turns since September 1939
    month: F32  # / 12, from 0
    axis_phasing: F32
    soviet_phasing: F32
    segment: F32  # / 12
    cold_weather: F32  # / 2
    mild_weather: F32
    warm_weather: F32
    score: F32  # / 20
    axis_has_the_aim: F32
    is_long: F32  # the scenario lasts more than three years
    has_west: F32
    politics: F32
    appeasement: F32
    pact: F32
    treaty: F32
    usa_active: F32
    poland_conquered: F32
    france_conquered: F32
    german_will: F32  # / 50, as are the next four
    soviet_will: F32
    french_will: F32
    british_will: F32
    italian_will: F32
    axis_allies: F32  # / 6: its active countries
    axis_cities: F32  # / 50
    axis: Array
    allied: Array


# What these are worth to the Axis beside its score and steps.
SHAPING = {
    "axis_cities": 1.5,
    "axis_allies": 0.3,
    "axis_planes": 0.15,
    "allied_planes": -0.15,
    "axis_short_of_supply": -0.2,
    "allied_short_of_supply": 0.2,
}

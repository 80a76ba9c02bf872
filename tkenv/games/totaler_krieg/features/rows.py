"""The feature columns. Values lie roughly between -1 and 2, and a column that does not apply is 0.

Columns are only ever appended: checkpoints find theirs by name.
"""

from tkenv.jit.records import F32, Record, record


@record
class Bits(Record):
    bit1: F32
    bit2: F32
    bit4: F32
    bit8: F32
    bit16: F32
    bit32: F32


@record
class ByTheatre(Record):
    centre: F32
    west: F32
    britain: F32
    north: F32
    italy: F32
    balkans: F32
    east: F32
    africa: F32


@record
class Identities(Record):
    """Numbers that stand for things, and have no order: see `identities.py`. They are given only in a campaign."""

    pick: F32  # the option, country, card or box; in a political decision also a counter's country
    question: F32  # these three in a political decision
    about: F32  # the country that it is about
    current_card: F32


@record
class Row(Record):
    """One legal action, from the side of the faction that decides."""

    # What is picked
    passes: F32  # done, or stay
    detours: F32  # another unit, elsewhere, or break down
    commits: F32  # attack with everything, retreat, or conquer
    sacrifices: F32  # lose a step, or eliminate
    picks_counter: F32

    # The counter that is picked, or that the decision is about
    attack: F32  # / 8
    defence: F32  # / 8
    movement: F32  # / 4
    steps: F32  # / 3
    is_armor: F32
    is_hq: F32
    is_minor: F32
    in_pool: F32
    has_stronger_face: F32
    is_detachment: F32  # on either face
    starts_in_zoc: F32
    starts_unsupplied: F32
    attack_change: F32  # / 4: what the action does to the counter's own factors
    defence_change: F32

    # The hex that is picked, or in which the counter stands
    supplied: F32
    enemy_distance: F32  # / 8, at most 12 hexes
    approach: F32  # / 4: hexes closer to the enemy
    homeward: F32  # / 4: movement points closer to the faction's capital
    beyond_front: F32  # / 8: how much farther from that capital it is than the enemy's mean attack factor
    in_enemy_zoc: F32
    cover: F32  # / 2: the terrain's shifts
    river_cover: F32  # the share of hexsides toward the enemy that give a shift
    city: F32
    on_route: F32
    stack_units: F32  # / 3: those there already
    stack_defence: F32  # / 8, likewise
    overstacks: F32
    can_combine: F32
    threat: F32  # / 24: enemy attack factors within reach
    danger: F32  # / 8: the column on which they could attack
    added_losses: F32  # steps that they could expect to destroy here, with the counter less without it
    overrun_risk: F32
    exits: F32  # / 6: neighbours free of enemy units and zones of control
    friends_adjacent: F32  # / 6
    gaps_covered: F32  # / 6: hexes near the enemy, this one included, that no friendly unit or ZOC holds yet
    hq_cover: F32  # within range of a friendly HQ; for an HQ, of another
    front_in_range: F32  # / 6: friendly stacks in contact within two hexes, for an HQ
    blitz_enabled: F32

    # What a unit there does to the enemy
    best_column: F32  # / 8: the best attack that it could join
    attack_gain: F32  # the most that it adds to the worth of an attack, in steps
    attack_share: F32  # its share of the worth of the best attack, if the units yet to move came too
    exits_closed: F32  # / 3: enemy steps within two hexes, each by the share of its retreats that this closes
    steps_trapped: F32  # / 3: enemy steps that lose their last retreat
    behind_enemy: F32  # / 12: enemy steps nearby that are closer to our capital than this hex is
    overruns: F32

    # Cities and objectives. Points are shares of the scenario's largest objective
    takes_city: F32  # an enemy's City or Port that we do not hold otherwise; 2 if it helps to knock out a minor
    guards_city: F32  # our own empty City, the more the closer the enemy
    points_taken: F32  # an objective that we do not hold otherwise
    points_guarded: F32  # one that we hold, the more the closer the enemy
    points_due: F32  # the part of its points that is judged in this turn
    goal_distance: F32  # / 16: movement points to the nearest objective that we do not hold
    goal_approach: F32  # / 4
    goal_pull: F32  # points / (2 + distance), summed over those objectives; change from where the counter is
    home_pull: F32  # the same over threatened objectives that we hold
    shields: F32  # the points of ours to which the enemy's shortest way leads through here

    # The attack that is picked or under way
    column: F32  # / 8
    column_shortfall: F32  # / 4: columns below an attack with everything
    defender_losses: F32  # expected steps
    attacker_losses: F32
    retreat_chance: F32
    defender_stuck: F32  # it cannot retreat
    defender_may_stand: F32
    defender_steps: F32  # / 3
    defender_unsupplied: F32
    force_units: F32  # / 6
    force_has_armor: F32
    force_has_hq: F32
    other_targets: F32  # / 3: other hexes that these attackers could attack, on average
    owed: F32  # / 3: hexes of retreat or steps still owed

    # An air unit or marker there
    targets_covered: F32  # / 3: enemy stacks that no such piece covers yet
    shift_worth: F32  # / 2: what one column is worth against them, in steps
    friends_covered: F32  # / 3: threatened friendly stacks
    armor_nearby: F32  # / 8: attack factors of friendly armor that is not yet Blitz-enabled
    on_enemy: F32

    # A campaign's fronts. In a campaign the distances to objectives above are to the front that is shortest of troops
    superiority: F32  # log2 of our side's factors over the foe's, within eight hexes
    overseas: F32  # the way from here to that front leads over the sea; for an army, there is no other
    breaks_policy: F32
    crosses_ally: F32  # the hex, or the unit contested, is the other Allied faction's
    border_duty: F32  # land that Russia has taken, and must man while its Policy lasts (16.5.4)
    occupies_ally: F32  # the unit would occupy an Axis minor (16.1.2)
    recalled: F32  # another front needs the unit more than the one where it is

    # The sea
    is_fleet: F32
    at_sea: F32
    on_station: F32
    strategic_warfare: F32
    cargo: F32  # / 4: units waiting to cross, beyond the convoys there
    supplies: F32  # / 4: steps that a Supply Convoy would put in supply
    interdicts: F32  # enemy convoys and Beachheads whose ports would close
    hostile_shore: F32
    shore_port: F32
    shore_defence: F32  # / 4

    # Politics
    option: Bits  # the number of the option that is picked
    allegiance: F32  # of a country: 1 for our side and -1 for the foe's, or half of that for Influence
    card_blitz: F32  # / 2
    card_steps: F32  # / 8
    card_counters: F32  # / 6
    card_escalates: F32  # raises the War State
    card_diplomacy: F32
    card_recyclable: F32

    # Where the hex lies, in axial coordinates / 32. `grid_r` is 0 only in a row that has no hex
    grid_q: F32
    grid_r: F32
    origin_q: F32  # where the unit or stack that would go there is
    origin_r: F32

    # What tells actions apart that are otherwise alike
    counter_number: F32  # / 1024, of the counter that is picked
    box_number: F32  # / 64, of a place that is off the map
    identity: Identities

    # The shape of the front, for a unit that goes to a hex within six of the enemy. Reach is that of one turn
    in_enemy_reach: F32  # 1 in its Operational Movement, and a half in its Reserve Movement
    ground_denied: F32  # / 12: hexes that the enemy could reach only if the unit were not there
    cities_screened: F32  # / 2: the Cities among them
    sites_screened: F32  # the objectives
    flanks_screened: F32  # / 3: those beside our other stacks
    flank_exposure: F32  # / 6: its neighbours that the enemy holds or could reach
    rear_exposure: F32  # / 12: likewise, two hexes away
    onward_cities: F32  # / 2: the enemy's empty Cities that the unit could reach from there
    onward_sites: F32
    town_gained: F32  # / 8: in a campaign, the worth in steps of a City that would otherwise not be ours, or might rise
    town_kept: F32  # likewise, of an empty one of ours within the enemy's reach
    keeps_capital: F32  # a Major Country's Capital that would be empty, the more the closer the enemy
    capital_approach: F32  # / 4: hexes closer to such a one, likewise

    # For a unit behind the lines of a campaign
    toward: ByTheatre  # / 4: movement points closer to the enemy's Cities there; for a new unit, how close it is
    joins_front: F32  # as `goal_approach`
    plan_blitz: F32  # / 2: of the faction's own Pending Card
    plan_escalates: F32

    # What is seldom wise
    strands: F32  # / 3: steps that would stand out of supply
    undoes: F32  # takes back a move, a combination or a Detachment, or combines what would have to be broken down
    wasted: F32  # a marker or air unit out of reach of any battle, or a Detachment where it holds nothing
    wanders: F32  # a move behind the lines that leads to no front and no City
    crowds: F32  # builds a counter that could only overstack

    # Pockets, for a move in a campaign
    regains_supply: F32  # an unsupplied unit's steps / 3, by how much nearer it comes to a City that has supply
    relieves: F32  # / 6: unsupplied steps nearby, if the unit would open a blocked hex of their line

    mans_border: F32  # / 2: steps that the Border Defense would lack there without the unit (16.5.4)


@record
class Piece(Record):
    """A ground unit in a hex, from the side of the faction that decides."""

    grid_q: F32
    grid_r: F32
    ours: F32
    allied: F32
    hostile: F32
    attack: F32  # / 8
    defence: F32  # / 8
    movement: F32  # / 4
    steps: F32  # / 3
    is_armor: F32
    is_hq: F32
    is_minor: F32
    in_enemy_zoc: F32
    cover: F32  # / 2
    on_objective: F32
    dormant: F32  # a Policy binds it


@record
class Army(Record):
    units: F32  # / 50
    steps: F32  # / 60
    attack: F32  # / 100
    armor_steps: F32  # / 15
    outposts: F32  # / 10: Detachments and Logistics markers in enemy Cities
    # To save time, the rest are left at 0 in the Movement Phases and while detaching.
    in_contact: F32  # / 30, steps
    surrounded: F32  # / 10, steps without an exit
    unsupplied: F32  # / 10, steps; given only at decisions that can open a turn, and not in a campaign
    air: F32  # / 4, in the Force Pool or flying
    remoteness: F32  # / 16: the mean distance of its attack factors from the enemy's capital
    near_objectives: F32  # points / (2 + distance), summed over the objectives, for its mean step
    garrisons: F32  # defence factors on objectives, weighted by their points


@record
class Years(Record):
    y1938: F32
    y1939: F32
    y1940: F32
    y1941: F32
    y1942: F32
    y1943: F32
    y1944: F32
    y1945: F32


@record
class Seasons(Record):
    spring: F32
    summer: F32
    autumn: F32
    winter: F32


@record
class Overview(Record):
    """The whole game, from the Axis's side whoever decides."""

    time_used: F32
    turns_left: F32  # / 8
    axis_phasing: F32
    mud: F32
    storms_or_snow: F32
    clear_turns_left: F32  # / 4
    before_movement: F32
    operational_movement: F32
    blitz_combat: F32
    regular_combat: F32
    reserve_movement: F32
    blitz_markers: F32  # / 3
    score: F32  # in largest objectives, / 4
    points_open: F32  # yet to be won by the Axis, likewise
    points_in_reach: F32  # those in an Axis zone of control; 0 whenever `in_contact` is left so
    axis: Army
    allied: Army
    campaign: F32
    war_state: F32  # 0 in Pre-War, a half in Limited War, 1 in Total War
    strategic_value: F32  # / 8; in a campaign, as are the rest
    no_retreat: F32  # / 4: its box plus one, or 0
    uscl: F32  # / 4
    russia_at_war: F32
    britain_at_war: F32
    western_steps: F32  # / 60
    since: Years  # 1 from the start of that year
    season: Seasons
    axis_in: ByTheatre  # / 30: steps; in a campaign, as are the rest
    allied_in: ByTheatre
    sites_in: ByTheatre  # / 4: the objectives that the Axis holds, less those that it does not
    russia_in_pact: F32
    guarantees: F32
    truce: F32
    vichy: F32
    france_active: F32
    america_at_war: F32
    axis_countries: F32  # / 4: active ones
    allied_countries: F32
    conquered_countries: F32
    axis_beachhead: F32
    western_beachhead: F32
    axis_card_blitz: F32  # / 2: of the Current Card
    western_card_blitz: F32
    soviet_card_blitz: F32
    lead: F32  # the sign of the score


# What these are worth to the Axis beside its score and steps. All pay off too late for a learner to notice unaided.
SHAPING = {
    "axis_attack": 1.2,
    "allied_attack": -1.2,
    "axis_outposts": 0.4,
    "allied_outposts": -0.4,
    "strategic_value": 0.8,
}

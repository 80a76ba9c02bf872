"""A shortcut for `tracing.can_trace`: a unit's supply in many hexes at once, which share what is learnt of the map."""

from tkenv.jit.bits import count_bits, lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.hex_sets import FIRST_WORD, LAST_WORD, HexSet, Links, across, add, bit_of, first_hex, has, word_of
from ..rules.numbering import COLUMNS
from ..rules.pieces import is_mobile
from ..rules.state import Lines, Scratch, State
from ..rules.territory import is_barred
from ..rules.tracing import has_own_fort, has_usual_line, is_open, is_our_track, is_source, overland_reach


@kernel
def _gives_supply(board: Board, state: State, nation: int, hex_: int) -> bool:
    if not has(board.depots, hex_):
        return False
    return is_source(board, state, nation, hex_) and not is_barred(state, state.countries[nation].side, hex_)


@kernel
def _ride_home(board: Board, state: State, scratch: Scratch, nation: int, hex_: int) -> int:
    """Try the way that an empty map would give. Returns how many tracks of `scratch.path` it finds to be railed."""
    side, count = state.countries[nation].side, 0
    while not (has(scratch.lines.railed, hex_) or _gives_supply(board, state, nation, hex_)):
        direction = board.lands[nation].homeward[hex_]
        if direction == NONE or not (board.hexes[hex_].sides[direction].rail & is_our_track(board, state, side, hex_)):
            return 0
        scratch.path[count], count, hex_ = hex_, count + 1, int(board.hexes[hex_].sides[direction].to)
    return count


@kernel
def _search_tracks(board: Board, state: State, scratch: Scratch, nation: int, start: int) -> int:
    """Likewise, by every way (14.4). Those that it tries in vain are cut off, and are not tried again."""
    lines, side, count, index = scratch.lines, state.countries[nation].side, 1, 0
    scratch.path[0] = start
    add(lines.followed, start)
    while index < count:
        site, index = board.hexes[scratch.path[index]], index + 1
        rails = int(site.rails)
        while rails:
            to, rails = int(site.sides[lowest_bit(rails)].to), rails & rails - 1
            if has(lines.railed, to) or _gives_supply(board, state, nation, to):
                return count
            if (not has(lines.followed, to)) & is_our_track(board, state, side, to):
                add(lines.followed, to)
                scratch.path[count], count = to, count + 1
    return 0


@kernel
def _follow_tracks(board: Board, state: State, scratch: Scratch, nation: int, start: int) -> None:
    """Find out whether our tracks lead from a hex to a source, and so from every hex on the way."""
    if _gives_supply(board, state, nation, start):
        scratch.path[0], count = start, 1
    else:
        count = _ride_home(board, state, scratch, nation, start)
    if count == 0:
        count = _search_tracks(board, state, scratch, nation, start)
    while count:
        count -= 1
        add(scratch.lines.followed, scratch.path[count])
        add(scratch.lines.railed, scratch.path[count])


@kernel
def _examine(board: Board, state: State, scratch: Scratch, nation: int, word: int, bits: int) -> None:
    """Of some hexes of a word: whether a line may pass through them, and whether its overland part may end there."""
    lines, side, passable, tracks = scratch.lines, state.countries[nation].side, 0, 0
    bits &= ~lines.examined.words[word]
    lines.examined.words[word] |= bits
    depots = bits & board.depots.words[word]
    while count_bits(bits):
        hex_, bit = first_hex(word, bits), bits & -bits
        passable |= bit * is_open(board, state, side, hex_)
        tracks |= bit * is_our_track(board, state, side, hex_)
        bits ^= bit
    while count_bits(depots):
        lines.ends.words[word] |= (depots & -depots) * _gives_supply(board, state, nation, first_hex(word, depots))
        depots &= depots - 1
    while tracks & ~lines.followed.words[word]:
        _follow_tracks(board, state, scratch, nation, first_hex(word, tracks & ~lines.followed.words[word]))
    lines.open.words[word] |= passable
    lines.ends.words[word] |= passable & lines.railed.words[word]


@kernel
def _step(links: Links, hexes: HexSet, found: HexSet, low: int, high: int) -> None:
    for word in range(low, high + 1):
        found.words[word] = across(links.words[word], hexes.words[word - 1], hexes.words[word], hexes.words[word + 1])


@kernel
def _draw_lines(backward: Links, lines: Lines, reach: int, low: int, high: int) -> bool:
    """Outward from the ends, through the hexes examined so far. Returns whether that supplies all that are wanted."""
    overwrite(lines.front, lines.ends)
    wipe(lines.next)
    for steps in range(reach + 1):
        if steps:
            _step(backward, lines.front, lines.next, low, high)
        missing = 0
        for word in range(low, high + 1):
            lines.front.words[word] |= lines.next.words[word] & lines.open.words[word]
            lines.supplied.words[word] = lines.next.words[word] | lines.ends.words[word] | lines.railed.words[word]
            missing |= lines.wanted.words[word] & ~lines.supplied.words[word]
        if not missing:
            return True
    return False


@kernel
def trace_lines(board: Board, state: State, scratch: Scratch, unit: int, wanted: HexSet) -> None:
    """Prepare `has_line` for the wanted hexes. Most find their lines among the others, so those are tried first."""
    lines, nation, gait = scratch.lines, int(board.prints[unit].nation), board.prints[unit].gait
    reach, low, high = overland_reach(board, state, unit), LAST_WORD, FIRST_WORD
    if not is_mobile(board, unit):
        return
    wipe(lines)
    overwrite(lines.wanted, wanted)
    for word in range(FIRST_WORD, LAST_WORD + 1):
        if wanted.words[word]:
            low, high = min(low, word), word
            _examine(board, state, scratch, nation, word, wanted.words[word])
    if _draw_lines(board.backward[gait], lines, reach, low, high):
        return
    margin = (reach * (COLUMNS + 1) + 63) // 64
    low, high = max(low - margin, FIRST_WORD), min(high + margin, LAST_WORD)
    for word in range(low, high + 1):
        lines.front.words[word] = lines.near.words[word] = wanted.words[word] & ~lines.supplied.words[word]
    for _ in range(reach):
        _step(board.forward[gait], lines.front, lines.next, low, high)
        for word in range(low, high + 1):
            new = lines.next.words[word] & ~lines.near.words[word]
            if new & ~lines.examined.words[word]:
                _examine(board, state, scratch, nation, word, new)
            lines.near.words[word] |= new
            lines.front.words[word] = new & lines.open.words[word] & ~lines.ends.words[word]
    _draw_lines(board.backward[gait], lines, reach, low, high)


@kernel
def has_line(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> bool:
    """As `can_trace`, for a hex that `trace_lines` was asked about."""
    return not is_mobile(board, unit) or has(scratch.lines.supplied, hex_) or has_own_fort(board, state, unit, hex_)


@kernel
def _search_outward(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> bool:
    lines, nation, forward = scratch.lines, int(board.prints[unit].nation), board.forward[board.prints[unit].gait]
    low = high = word_of(hex_)
    wipe(lines)
    add(lines.front, hex_)
    _examine(board, state, scratch, nation, low, bit_of(hex_))
    found = has(lines.ends, hex_) | has(lines.railed, hex_)
    for _ in range(overland_reach(board, state, unit)):
        if found:
            break
        low -= (lines.front.words[low] != 0) & (low > FIRST_WORD)
        high += (lines.front.words[high] != 0) & (high < LAST_WORD)
        _step(forward, lines.front, lines.next, low, high)
        for word in range(low, high + 1):
            new = lines.next.words[word] & ~lines.examined.words[word]
            if new and not found:
                _examine(board, state, scratch, nation, word, new)
            lines.front.words[word] = new & lines.open.words[word]
            found |= new & lines.ends.words[word] != 0
    return found


@kernel
def finds_line(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> bool:
    """As `can_trace`, for one hex. It forgets what `trace_lines` found."""
    nation, reach = board.prints[unit].nation, overland_reach(board, state, unit)
    if not is_mobile(board, unit) or has_usual_line(board, state, nation, hex_, reach):
        return True
    return has_own_fort(board, state, unit, hex_) or _search_outward(board, state, scratch, unit, hex_)

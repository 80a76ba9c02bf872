"""The gradient of the loss in `autograd`, derived by hand and compiled, for a network without an encoder.

It takes a few decisions at a time, so that their activations stay in the processor's cache, and skips the columns of
features that are zero in all the rows of a decision, as most are.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tkagents.kernels import Floats, Ints, compiled
from tkagents.network import ADVICE, CHANCE, HEADS, Network
from tkenv.jit.columns import IDENTITIES
from tktraining.learn.loss import FIGURES, MOST_LOG_RATIO, Lesson, Sums, Terms, lessons
from tktraining.learn.minibatches import VALUE, Minibatch, PolicyShare, ValueShare
from tktraining.learn.products import add_product, product
from tktraining.learn.samples import Decisions, Positions

DECISIONS_AT_ONCE = 12
NEGLIGIBLE = 1e-20  # the products of a smaller slope would be subnormal, and slow
ZERO = np.float32(0)


class Scorer(NamedTuple):
    """One policy's weights, or their gradient."""

    action_in: Floats
    state_in: Floats
    kind_in: Floats
    hidden: Floats
    hidden_bias: Floats
    identity_in: Floats
    heads: Floats  # by kind of decision, with the shared head in each


class Picked(NamedTuple):
    """A value for each decision of a share."""

    starts: Ints  # of its stored rows
    counts: Ints
    kinds: Ints
    taught: Ints
    advised: NDArray[np.bool_]
    strategic: NDArray[np.bool_]
    log_probs: Floats
    advantages: Floats


def differentiate(network: Network, batch: Minibatch, terms: Terms, sums: Sums) -> None:
    for share in batch.policies:
        _add_policy(network, share, terms, sums)
    for positions in batch.values:
        for lesson in lessons(network, positions):
            _add_value(network, lesson, positions.weight, sums)


def warm_up(network: Network, terms: Terms) -> None:
    """Compile the kernels, on a decision between two blank rows."""
    zero, number = np.zeros(1, np.int64), np.zeros(1, np.float32)
    features = np.zeros((2, len(network.layout.features)), np.float16)
    states = np.zeros((1, len(network.layout.state_features)), np.float16)
    stored = np.array([0, 2]), features, np.zeros(2, np.float32)
    decisions = Decisions(0, *stored, states, zero, number, number, zero > 0, zero, zero, stored[2])
    positions = Positions(states, zero, zero, zero, number, number)
    batch = Minibatch([PolicyShare(decisions, zero, number, (), 1.0)], [ValueShare(positions, zero, 1.0)], [])
    gradient = {name: np.zeros_like(array) for name, array in network.arrays.items()}
    differentiate(network, batch, terms, Sums(gradient, np.zeros((2, len(FIGURES)), np.float32)))


def _add_value(network: Network, lesson: Lesson, weight: float, sums: Sums) -> None:
    names = ("state_in", "hidden", "hidden_bias", "head", *lesson.rows)
    weights, gradient = ({name: each[lesson.head + name] for name in names} for each in (network.arrays, sums.gradient))
    inputs = _widened(lesson.inputs.view(np.uint16))
    first = product(inputs, weights["state_in"])
    for table, rows in lesson.rows.items():
        first += weights[table].take(rows, 0)
    first = np.maximum(first, 0)
    second = np.maximum(product(first, weights["hidden"]) + weights["hidden_bias"], 0)
    predicted = np.einsum("pu,u->p", second, weights["head"])
    if lesson.head == CHANCE:
        errors = (1 + np.tanh(predicted / 2)) / 2 - lesson.targets
        losses = np.logaddexp(0, predicted) - predicted * lesson.targets
    else:
        errors = predicted - lesson.targets
        losses = 0.5 * np.square(errors)
    sums.figures[VALUE, HEADS.index(lesson.head)] += weight * losses.sum()

    slopes = (weight * errors).astype(np.float32)
    by_second = slopes[:, None] * weights["head"] * (second > 0)
    by_first = product(by_second, weights["hidden"].T) * (first > 0)
    gradient["head"] += np.einsum("p,pu->u", slopes, second)
    gradient["hidden_bias"] += by_second.sum(0)
    gradient["hidden"] += product(first.T, by_second)
    gradient["state_in"] += product(inputs.T, by_first)
    for table, rows in lesson.rows.items():
        _add_rows(gradient[table], rows, by_first)


def _add_policy(network: Network, share: PolicyShare, terms: Terms, sums: Sums) -> None:
    decisions, which, policy, shared = share.decisions, share.picked, share.decisions.policy, ~network.is_advised
    names = (*Scorer._fields[:-1], "head", "kind_head")
    weights, gradient = (
        {name: each[f"policy.{name}"][policy] for name in names} for each in (network.arrays, sums.gradient)
    )
    heads = weights["head"] * shared[:, None] + weights["kind_head"]
    scorer = Scorer._make([*(weights[name] for name in Scorer._fields[:-1]), heads])
    by_scorer = Scorer._make([*(gradient[name] for name in Scorer._fields[:-1]), np.zeros_like(heads)])
    starts, kinds = decisions.offsets[which], decisions.kinds[which].astype(np.int64)
    picked = Picked(
        starts=starts,
        counts=decisions.offsets[which + 1] - starts,
        kinds=kinds,
        taught=decisions.taught[which].astype(np.int64),
        advised=network.is_advised[kinds],
        strategic=decisions.strategic[which],
        log_probs=decisions.log_probs[which],
        advantages=share.advantages,
    )
    stored = decisions.features.view(np.uint16), decisions.log_weights, decisions.charges
    states = _widened(decisions.states[which].view(np.uint16))
    identities = np.array(network.identity_columns, np.int64)
    fixed = np.ascontiguousarray(network.leanings[policy]), identities
    sums.figures[policy] += _add_scorer(scorer, by_scorer, *stored, states, *fixed, picked, terms, share.weight)
    gradient["kind_head"] += by_scorer.heads
    gradient["head"] += by_scorer.heads[shared].sum(0)


@compiled
def _add_scorer(
    scorer: Scorer,
    gradient: Scorer,
    stored: NDArray[np.uint16],
    log_weights: Floats,
    charges: Floats,
    states: Floats,
    leanings: Floats,
    identities: Ints,
    picked: Picked,
    terms: Terms,
    weight: float,
) -> NDArray[np.float64]:
    """The forward pass of `tkagents.network`, and then the backward one. Returns the figures for the log."""
    width, figures = len(scorer.hidden), np.zeros(len(FIGURES))
    transposed = scorer.hidden.T.copy()
    room = DECISIONS_AT_ONCE * picked.counts.max()
    numbers = np.arange(max(room, width, states.shape[1]))
    units, state_columns = numbers[:width], numbers[: states.shape[1]]
    features, logits = np.empty((room, stored.shape[1]), np.float32), np.empty(room)
    first, second, by_first = _layer(room, width), _layer(room, width), _layer(room, width)
    context, offsets = _layer(DECISIONS_AT_ONCE, width), np.zeros(DECISIONS_AT_ONCE + 1, np.int64)
    columns, used = np.empty((DECISIONS_AT_ONCE, stored.shape[1] + 1), np.int64), np.empty_like(offsets)

    for start in range(0, len(states), DECISIONS_AT_ONCE):
        own_states, kinds = states[start : start + DECISIONS_AT_ONCE], picked.kinds[start : start + DECISIONS_AT_ONCE]
        decisions = numbers[: len(kinds)]
        for each in decisions:
            source, count = picked.starts[start + each], picked.counts[start + each]
            offsets[each + 1] = offsets[each] + count
            _widen(stored[source : source + count], features[offsets[each] : offsets[each + 1]])
            used[each] = _list_columns(stored[source : source + count], columns[each])
            _fill(context[each : each + 1], scorer.kind_in[kinds[each]])
        rows = numbers[: offsets[len(kinds)]]

        add_product(context, own_states, scorer.state_in, decisions, state_columns)
        for each in decisions:
            low, high = offsets[each], offsets[each + 1]
            _fill(first[low:high], context[each])
            add_product(first, features, scorer.action_in, rows[low:high], columns[each, : used[each]])
        _add_identities(first, scorer.identity_in, features[: len(rows)], identities, False)
        _rectify(first[: len(rows)])
        _fill(second[: len(rows)], scorer.hidden_bias)
        add_product(second, first, scorer.hidden, rows, units)
        _rectify(second[: len(rows)])

        for each in decisions:  # `logits` becomes the loss's slope by each logit, and `second` its slope by `second`
            low, high, source = offsets[each], offsets[each + 1], picked.starts[start + each]
            head, own = scorer.heads[kinds[each]], logits[low:high]
            own[:] = 0
            _add_scores(second[low:high], head, own)
            _add_scores(features[low:high], leanings[kinds[each]], own)
            end = source + high - low
            _slopes(own, log_weights[source:end], charges[source:end], picked, start + each, terms, weight, figures)
            _back_through_head(second[low:high], head, own, gradient.heads[kinds[each]], gradient.hidden_bias)
        add_product(gradient.hidden, first.T, second, units, rows)
        by_first[: len(rows)] = 0
        add_product(by_first, second, transposed, rows, units)
        for each in decisions:  # and `context` its slope by `context`
            low, high = offsets[each], offsets[each + 1]
            _back_through_first(by_first[low:high], first[low:high], context[each])
            add_product(gradient.action_in, features.T, by_first, columns[each, : used[each]], rows[low:high])
        _add_identities(by_first, gradient.identity_in, features[: len(rows)], identities, True)
        _add_rows(gradient.kind_in, kinds, context)
        add_product(gradient.state_in, own_states.T, context, state_columns, decisions)
    return figures


@compiled
def _slopes(
    logits: NDArray[np.float64],
    log_weights: Floats,
    charges: Floats,
    picked: Picked,
    decision: int,
    terms: Terms,
    weight: float,
    figures: NDArray[np.float64],
) -> None:
    """Replace one decision's logits with the loss's derivative by each. Its first row is the choice."""
    taught, strategic, free = picked.taught[decision], picked.strategic[decision], not picked.advised[decision]
    if not free:
        logits[max(taught, 0)] += ADVICE
    peak, total, doubt, entropy, charge = -np.inf, 0.0, 0.0, 0.0, 0.0
    for row in range(len(logits)):
        peak = max(peak, logits[row] + log_weights[row])
    masses = np.empty(len(logits))
    for row in range(len(logits)):
        masses[row] = np.exp(np.float32(logits[row] + log_weights[row] - peak))
        total += masses[row]
    log_total = peak + np.log(total)
    for row in range(len(logits)):
        masses[row] /= total
        logits[row] -= log_total
        entropy -= masses[row] * logits[row]
        charge += masses[row] * charges[row]
        doubt += masses[row] if row else 0.0

    log_ratio = logits[0] + log_weights[0] - picked.log_probs[decision]
    ratio = np.exp(min(log_ratio, MOST_LOG_RATIO))
    clipped = min(max(ratio, 1 - terms.clip), 1 + terms.clip)
    advantage = picked.advantages[decision] * (terms.strategic_weight if strategic else 1.0)
    figures[0] -= weight * min(advantage * ratio, advantage * clipped)
    figures[1] += weight * entropy
    figures[2] += weight * (ratio - 1 - min(log_ratio, MOST_LOG_RATIO))
    figures[3] += weight * (ratio != clipped)

    is_rewarded = log_ratio <= MOST_LOG_RATIO and advantage * ratio <= advantage * clipped
    toward_choice = advantage * ratio if is_rewarded else 0.0
    toward_teacher = terms.teaching + terms.strategic_teaching * strategic if free and taught >= 0 else 0.0
    toward_others = terms.doubt_weight / (doubt + 1e-30) if free and np.log(doubt + 1e-30) < terms.log_doubt else 0.0
    for row in range(len(logits)):
        mass = masses[row]
        slope = toward_choice * (mass - (row == 0)) + toward_teacher * (mass - (row == taught))
        slope += toward_others * mass * (doubt - (row > 0)) + free * terms.entropy * mass * (logits[row] + entropy)
        slope += mass * (charges[row] - charge)
        logits[row] = 0.0 if abs(weight * slope) < NEGLIGIBLE else weight * slope


@compiled
def _layer(rows: int, width: int) -> Floats:
    return np.empty((rows, width), np.float32)


@compiled
def _widen(halves: NDArray[np.uint16], out: Floats) -> None:
    """Float16 bits as float32. Numba has no float16, and NumPy converts it slowly."""
    source, numbers = halves.ravel(), out.ravel()
    bits = numbers.view(np.uint32)
    for at in range(len(source)):
        bits[at] = (source[at] & 0x7FFF) << 13 | (source[at] & 0x8000) << 16
    for at in range(len(source)):
        numbers[at] *= np.float32(2.0 ** (127 - 15))


def _widened(halves: NDArray[np.uint16]) -> Floats:
    _widen(halves, out := np.empty(halves.shape, np.float32))
    return out


@compiled
def _list_columns(rows: NDArray[np.uint16], columns: Ints) -> int:
    """List the columns that are not zero throughout, and return how many they are."""
    seen, count = np.zeros(rows.shape[1], np.uint16), 0
    for row in range(len(rows)):
        for column in range(len(seen)):
            seen[column] |= rows[row, column]
    for column in range(len(seen)):
        columns[count] = column
        count += seen[column] != 0
    return count


@compiled
def _fill(layer: Floats, values: Floats) -> None:
    for row in range(len(layer)):
        for unit in range(len(values)):
            layer[row, unit] = values[unit]


@compiled
def _rectify(layer: Floats) -> None:
    values = layer.ravel()
    for at in range(len(values)):
        values[at] *= np.float32(values[at] > ZERO)  # a choice would compile to a masked store, which is slow


@compiled
def _add_scores(layer: Floats, weights: Floats, logits: NDArray[np.float64]) -> None:
    for row in range(len(layer)):
        logit = ZERO
        for unit in range(len(weights)):
            logit += layer[row, unit] * weights[unit]
        logits[row] += logit


@compiled
def _back_through_head(
    second: Floats, head: Floats, slopes: NDArray[np.float64], by_head: Floats, by_bias: Floats
) -> None:
    for row in range(len(second)):
        slope = np.float32(slopes[row])
        for unit in range(len(head)):
            value, passed = second[row, unit], slope * head[unit]
            passed = passed if value > ZERO else ZERO
            by_head[unit] += slope * value
            by_bias[unit] += passed
            second[row, unit] = passed


@compiled
def _back_through_first(by_first: Floats, first: Floats, by_context: Floats) -> None:
    by_context[:] = 0
    for row in range(len(first)):
        for unit in range(len(by_context)):
            passed = by_first[row, unit] * np.float32(first[row, unit] > ZERO)
            by_first[row, unit] = passed
            by_context[unit] += passed


@compiled
def _add_identities(layer: Floats, table: Floats, features: Floats, columns: Ints, backward: bool) -> None:
    """Add each row's entries of the table to its part of the layer; or `backward`, the other way round."""
    for row in range(len(features)):
        for column in columns:
            number = int(features[row, column] * IDENTITIES) & IDENTITIES - 1
            for unit in range(table.shape[1] if number else 0):
                if backward:
                    table[number, unit] += layer[row, unit]
                else:
                    layer[row, unit] += table[number, unit]


@compiled
def _add_rows(table: Floats, rows: Ints, values: Floats) -> None:
    for at in range(len(rows)):
        row = rows[at]
        for unit in range(table.shape[1]):
            table[row, unit] += values[at, unit]

"""Ways to damage data and bytes. Most are slight, since input that is nearly right gets furthest."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any

NUMBERS = (0, 1, -1, 2, 3, 5, 7, 20, 63, 64, 127, 128, 200, 255, 256, -129, 1000, 32767, 32768, 2**31, 2**63, 10**30)
ODDITIES: tuple[Any, ...] = (
    None, True, False, 0.5, float("inf"), float("nan"), "", " ", "\0", "nowhere", "(remove)", "../x.csv", "é", "\ud800",
    "x" * 5000, "99-99-6", "w1001", "e5128", "0101", "3935", "(sea)", [], {}, [[]], [""], {"": ""}, {"add": 1},
)  # fmt: skip
SNIPPETS = (b'"', b"'", b",", b";", b"\n", b"\0", b"\xff", b"[", b"]]", b"{", b"=", b".", b"-", b"9" * 30, b"[" * 500)


def _spots(data: Any) -> Iterator[tuple[Any, Any]]:
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from _spots(data[key])


def _descend(data: Any, rng: Random) -> tuple[Any, Any]:
    """A spot that is found step by step, so that a small table is hit as often as a large one."""
    while True:
        key = rng.choice(list(data)) if isinstance(data, dict) else rng.randrange(len(data))
        if not (isinstance(data[key], dict | list) and data[key]) or rng.random() < 0.08:
            return data, key
        data = data[key]


def _copy(value: Any) -> Any:
    return json.loads(json.dumps(value))


def damaged(original: Any, rng: Random) -> Any:
    data = _copy(original)
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        if not (spots := list(_spots(data))):
            break
        container, key = _descend(data, rng) if rng.random() < 0.6 else rng.choice(spots)
        value, die = container[key], rng.random()
        if die < 0.3:  # what stands under the same key elsewhere, or else any value of the type
            alike = [each[step] for each, step in spots if step == key and each[step] != value]
            alike = alike or [each[step] for each, step in spots if type(each[step]) is type(value)]
            container[key] = _copy(rng.choice(alike))
        elif die < 0.6 and isinstance(value, int | float):
            container[key] = (not value) if isinstance(value, bool) else rng.choice((*NUMBERS, value + 1, value - 1))
        elif die < 0.5:
            container[key] = rng.choice([step for _, step in spots if isinstance(step, str)] or [""])
        elif die < 0.7:
            del container[key]
        elif die < 0.82 and isinstance(container, list):
            container += _copy([value] * rng.choice((1, 1, 3, 40, 300)[: 5 if len(str(value)) < 2000 else 2]))
        elif die < 0.82:  # a key from elsewhere, with its value or with this one
            other, step = rng.choice(spots)
            container[str(step)] = _copy(rng.choice((other[step], value)))
        else:
            container[key] = _copy(rng.choice((*ODDITIES, *NUMBERS)))
    return data


def scrambled(original: bytes, rng: Random) -> bytes:
    data = bytearray(original)
    for _ in range(rng.choice((1, 1, 2, 5))):
        at, die = rng.randrange(len(data) + 1), rng.random()
        if die < 0.1:
            del data[at:]
        elif die < 0.3:
            del data[at : at + rng.choice((1, 2, 20))]
        elif die < 0.6:
            data[at:at] = rng.choice(SNIPPETS)
        elif die < 0.7:
            data[at:at] = data[rng.randrange(at + 1) :][:60]
        else:
            data[at : at + 1] = bytes([rng.choice((rng.randrange(256), rng.randrange(48, 58)))])
    return bytes(data)

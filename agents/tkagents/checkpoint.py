"""Checkpoints: a safetensors file whose header names the factions, features and decision kinds."""

import json
import os
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from tkagents.kernels import WIDTH_STEP, Floats
from tkagents.network import AXES, OPTIONAL, OWN, Layout, Network, Own
from tkagents.versions import ADVISERS
from tkenv.errors import AgentError
from tkenv.files import Spec, validate
from tkenv.files.sizes import GB, check_size
from tkenv.jit.columns import IDENTITIES
from tkenv.storage.atomic import write_atomically

FORMAT_VERSION = 2  # which added identities, leanings, two heads of the value function, and the user's own code
MAX_BYTES = 4 * GB
HEADER_KEY = "tkagents.checkpoint"
ATTACHMENT = "attachment"
POLICY_FILE = "policy.safetensors"  # within a run folder


class Header(Spec):
    """The JSON stored beside the arrays."""

    format_version: int
    factions: tuple[str, ...]
    features: tuple[str, ...]
    state_features: tuple[str, ...]
    decision_kinds: tuple[str, ...]
    unit_features: tuple[str, ...] = ()
    region_features: tuple[str, ...] = ()
    untrained: tuple[str, ...]
    adviser: str | None = None
    advised: tuple[str, ...] = ()
    own: Own | None = None
    notes: dict[str, Any]
    checksum: int | None = None  # of the arrays and the rest of the header


@dataclass(frozen=True)
class Checkpoint:
    """A network, notes on how it was made, and any other arrays of the same shapes, such as an optimizer's."""

    network: Network
    notes: Mapping[str, Any] = field(default_factory=dict)
    extras: Mapping[str, Mapping[str, Floats]] = field(default_factory=dict)
    attachment: bytes = b""  # for whoever wrote it

    def save(self, path: str | Path) -> None:
        """Write the file atomically."""
        header = Header(
            format_version=FORMAT_VERSION,
            **vars(self.network.layout),
            untrained=self.network.untrained,
            adviser=self.network.adviser,
            advised=self.network.advised,
            own=self.network.own,
            notes=dict(self.notes),
        )
        arrays: dict[str, Any] = self.network.arrays | {
            f"{group}/{name}": array for group, members in self.extras.items() for name, array in members.items()
        }
        arrays[ATTACHMENT] = np.frombuffer(self.attachment, np.uint8)
        arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items() if array.size}
        data = json.loads(header.model_dump_json())
        data["checksum"] = _checksum(data, arrays)
        write_atomically(Path(path), safetensors.numpy.save(arrays, {HEADER_KEY: json.dumps(data)}))

    @classmethod
    def load(cls, path: str | Path) -> "Checkpoint":
        """Read a checkpoint file, or the policy of a run folder."""
        if not isinstance(path, str | os.PathLike):
            raise AgentError(f"a checkpoint is named by a path, not {path!r}")
        path = Path(path) / POLICY_FILE if Path(path).is_dir() else Path(path)
        if not path.is_file():
            raise AgentError(f"there is no checkpoint at {path}")
        check_size(path, MAX_BYTES, AgentError)
        try:
            with safetensors.safe_open(path, "numpy") as file:
                data = json.loads((file.metadata() or {})[HEADER_KEY])
                version = data["format_version"]
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            raise AgentError(f"{path} is a safetensors file, but not one of our checkpoints") from None
        except (OSError, safetensors.SafetensorError) as problem:
            raise AgentError(f"cannot read the checkpoint {path}: {problem}") from None
        if version not in range(1, FORMAT_VERSION + 1):
            raise AgentError(
                f"{path} has checkpoint format {version}; this release reads up to {FORMAT_VERSION}, so upgrade tkenv"
            )
        header = validate(Header, data, str(path), AgentError)
        layout = Layout(*(getattr(header, each.name) for each in fields(Layout)))
        if header.adviser not in ADVISERS and (header.adviser or header.advised):
            raise AgentError(f"{path} asks the advice of {header.adviser!r}, which this release does not offer")
        intact, attachment = header.checksum in (None, _checksum(data, arrays)), arrays.pop(ATTACHMENT, np.zeros(0))
        groups: dict[str, dict[str, Floats]] = {"": {}}
        for key, array in arrays.items():
            group, _, name = key.rpartition("/")
            groups.setdefault(group, {})[name] = array.astype(np.float32)
        for members in groups.values():
            _check(path, layout, members, bool(header.own and header.own.model))
        if not intact:
            raise AgentError(f"{path} is damaged: its contents do not match its checksum")
        network = Network(layout, groups.pop(""), header.untrained, header.adviser, header.advised, header.own)
        return cls(network, header.notes, groups, attachment.tobytes())


def _checksum(header: Mapping[str, Any], arrays: Mapping[str, Any]) -> int:
    total = zlib.crc32(json.dumps({**header, "checksum": None}, sort_keys=True).encode())
    for name in sorted(arrays):
        total = zlib.crc32(name.encode() + arrays[name].tobytes(), total)
    return total


def _check(path: Path, layout: Layout, arrays: dict[str, Floats], has_model: bool) -> None:
    """The compiled scorer trusts shapes, so a damaged file must stop here. Fills in the optional arrays."""
    for name in arrays.keys() - AXES.keys():
        if not (has_model and name.startswith(OWN) and arrays[name].shape[:1] == (len(layout.factions),)):
            raise AgentError(f"{path} is damaged: it has an unknown array, {name!r}")
    for name, axes in AXES.items():
        if (arrays[name].ndim != len(axes) or arrays[name].size == 0) if name in arrays else name not in OPTIONAL:
            raise AgentError(f"{path} is damaged: it has no usable {name}")
    width, value_width = Network(layout, arrays).widths
    if width % WIDTH_STEP:
        raise AgentError(f"{path} is damaged: its width, {width}, is not a multiple of {WIDTH_STEP}")
    parts = Network(layout, arrays).parts
    if parts["identities"] not in (0, IDENTITIES):
        raise AgentError(f"{path} is damaged: it has {parts['identities']} identities, not {IDENTITIES}")
    if parts["leanings"] > 1:
        raise AgentError(f"{path} is damaged: it has {parts['leanings']} tables of leanings")
    for name, shape in layout.shapes(width, value_width, **parts).items():
        if name not in arrays and all(shape) and name != "value.matchup_in":
            raise AgentError(f"{path} is damaged: it has no usable {name}")
        arrays.setdefault(name, np.zeros(shape, np.float32))
        if arrays[name].shape != shape:
            raise AgentError(f"{path} is damaged: {name} has shape {arrays[name].shape}, not {shape}")
    for name, array in arrays.items():
        if not np.isfinite(array).all():
            raise AgentError(f"{path} is damaged: {name} holds numbers that are not finite")

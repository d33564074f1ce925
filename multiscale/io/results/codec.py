"""Python values as JSON that keeps their types, with arrays set aside as raw bytes.

None, booleans, integers, finite floats, text and lists stand for themselves. Anything else is an
object with one key, which names its type. Saved files depend on these names: never change one.
"""

import datetime
import math
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import UUID

import attrs
import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from multiscale.errors import MultiscaleError
from multiscale.io.results.schema import RECORDS, build
from multiscale.model.arrays import read_only
from multiscale.model.modes import NameInMode
from multiscale.model.network import Network
from multiscale.model.partition import Partition

COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (tuple, frozenset, set, NameInMode)}
# Types that are kept as their str(), and what reads that back.
SPELLED: dict[str, tuple[type, Callable[[str], Any]]] = {
    "float": (float, float),
    "complex": (complex, complex),
    "decimal": (Decimal, Decimal),
    "fraction": (Fraction, lambda text: Fraction(*map(int, text.split("/")))),
    "uuid": (UUID, UUID),
    "date": (datetime.date, datetime.date.fromisoformat),
    "datetime": (datetime.datetime, datetime.datetime.fromisoformat),
}
SCALAR_KINDS, ARRAY_KINDS = "biufcSUMm", "biuf"


@attrs.define
class Encoder:
    """Encodes the values of one result, storing its nodes and each distinct array once."""

    nodes: Sequence[Any]
    arrays: dict[bytes, int] = attrs.Factory(dict)

    def name(self, value: Any) -> Any:
        """Encode a node's name exactly, or refuse it."""
        return self.encode(value, exact=True)

    def encode(self, value: Any, *, exact: bool = False) -> Any:
        """Encode a value. Unless `exact`, one of an unknown type is kept as its text."""
        kind = type(value)
        if value is None or kind in (str, int, bool) or (kind is float and math.isfinite(value)):
            return value
        if value is self.nodes and not exact:
            return {"nodes": None}
        if kind is list or kind in COLLECTIONS.values():
            items = [self.encode(item, exact=exact) for item in value]
            return items if kind is list else {kind.__name__: items}
        if kind is bytes:
            return {"bytes": value.hex()}
        if kind is range:
            return {"range": [value.start, value.stop, value.step]}
        if isinstance(value, np.generic) and value.dtype.kind in SCALAR_KINDS:
            array = np.array([value])
            return {"numpy": [array.dtype.str, array.tobytes().hex()]}
        for tag, (spelled, _) in SPELLED.items():
            if kind is spelled:
                return {tag: str(value)}
        if exact:
            raise MultiscaleError(
                f"The node {value!r:.60} is a {kind.__name__}, which a saved file cannot hold. "
                "Name the nodes with text, numbers or tuples of them."
            )
        return self._compound(value)

    def _compound(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if value.dtype.kind not in ARRAY_KINDS:
                return self.encode(value.tolist())
            index = self.arrays.setdefault(value.tobytes(), len(self.arrays))
            return {"array": [index, value.dtype.str, list(value.shape)]}
        if isinstance(value, sp.csr_array):
            return {"csr": self.encode([value.data, value.indices, value.indptr])}
        if isinstance(value, Mapping):
            return {"dict": [self.encode([key, item]) for key, item in value.items()]}
        if isinstance(value, Partition):
            return {"partition": self.encode(value.labels)}
        for tag, (kind, fields) in RECORDS.items():
            if isinstance(value, kind):
                saved = {field.name: getattr(value, field.attribute) for field in fields}
                if kind is Network:
                    saved["nodes"] = self.nodes
                return {tag: {name: self.encode(item) for name, item in saved.items()}}
        return str(value)


@attrs.frozen
class Decoder:
    """Undoes `Encoder`. It builds only the types listed here, and runs nothing from the file."""

    nodes: Sequence[Any]
    read_array: Callable[[int], bytes]
    format: int

    def decode(self, data: Any) -> Any:
        """Return the value that some JSON data stands for."""
        if isinstance(data, list):
            return [self.decode(item) for item in data]
        if not isinstance(data, dict):
            return data
        [(tag, content)] = data.items()
        if tag in COLLECTIONS:
            return COLLECTIONS[tag](self.decode(content))
        if tag in SPELLED:
            return SPELLED[tag][1](content)
        if tag in RECORDS:
            return build(
                tag, {key: self.decode(item) for key, item in content.items()}, self.format
            )
        return self._special(tag, content)

    def _special(self, tag: str, content: Any) -> Any:
        match tag:
            case "nodes":
                return self.nodes
            case "bytes":
                return bytes.fromhex(content)
            case "range":
                return range(*content)
            case "numpy":
                return _from_bytes(bytes.fromhex(content[1]), content[0], SCALAR_KINDS)[0]
            case "array":
                index, dtype, shape = content
                array = _from_bytes(self.read_array(index), dtype, ARRAY_KINDS)
                return read_only(array.reshape(shape))
            case "dict":
                return dict(self.decode(content))
            case "partition":
                return Partition.numbered(self.decode(content), self.nodes)
            case "csr":
                shape = (len(self.nodes),) * 2
                matrix = sp.csr_array(tuple(self.decode(content)), shape=shape, copy=True)
                matrix.check_format(full_check=True)  # compiled code trusts these indices
                return matrix
        raise ValueError(f"unknown type {tag!r}")


def _from_bytes(data: bytes, dtype: str, kinds: str) -> NDArray[Any]:
    if np.dtype(dtype).kind not in kinds:
        raise ValueError(f"unknown type {dtype!r}")
    return np.frombuffer(data, dtype)

"""Values as JSON holds them, and back."""

import math
from collections.abc import Mapping
from typing import Any


def plain(value: Any) -> Any:
    """Return a value as strict JSON data: NaN becomes None, and an unknown type its text."""
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    return [plain(item) for item in value] if isinstance(value, list | tuple) else str(value)


def hashable(value: Any) -> Any:
    """Return a name from JSON, in which a tuple became a list."""
    return tuple(map(hashable, value)) if isinstance(value, list) else value

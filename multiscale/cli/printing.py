"""What the command prints: answers on stdout, and trouble on stderr."""

import json
import sys
from typing import Any


def print_text(*parts: object) -> None:
    """Print the parts that are not empty, with a blank line between them."""
    print("\n\n".join(filter(None, map(str, parts))), flush=True)


def print_json(data: Any) -> None:
    """Print data as one line of JSON."""
    print(as_json_text(data), flush=True)


def as_json_text(data: Any) -> str:
    """Return strict JSON in ASCII. NaN and the infinities become null."""
    import msgspec

    return json.dumps(msgspec.json.decode(msgspec.json.encode(data)))


def warn(message: str) -> None:
    """Print a message on stderr."""
    print(message, file=sys.stderr, flush=True)

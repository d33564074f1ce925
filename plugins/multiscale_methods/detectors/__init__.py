"""The built-in detectors."""

import multiscale as ms
from multiscale_methods.detectors.potts import CPM, RB


@ms.hookimpl
def multiscale_detectors() -> list[type]:
    return [RB, CPM]

"""The built-in detectors."""

import multiscale as ms
from multiscale_methods.detectors.isimb import ISIMB
from multiscale_methods.detectors.map import Map
from multiscale_methods.detectors.potts import CPM, RB
from multiscale_methods.detectors.stability import Stability


@ms.hookimpl
def multiscale_detectors() -> list[type]:
    return [RB, CPM, ISIMB, Stability, Map]

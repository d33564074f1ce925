"""The Leiden optimiser behind RB, CPM, Stability and Map. It is public so plugins can use it."""

from multiscale.model.membership import membership
from multiscale.optimize.compiling import kernel
from multiscale.optimize.following import Versions, representatives
from multiscale.optimize.inside import densities, inside_weights
from multiscale.optimize.map_equation import MapEquation
from multiscale.optimize.objective import Objective
from multiscale.optimize.potts import constant_potts, modularity

__all__ = [
    "MapEquation",
    "Objective",
    "Versions",
    "constant_potts",
    "densities",
    "inside_weights",
    "kernel",
    "membership",
    "modularity",
    "representatives",
]

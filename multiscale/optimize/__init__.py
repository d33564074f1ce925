"""The Leiden optimiser behind RB, CPM and Stability. It is public so that plugins can use it."""

from multiscale.optimize.compiling import kernel
from multiscale.optimize.objective import Objective
from multiscale.optimize.potts import constant_potts, modularity

__all__ = ["Objective", "constant_potts", "kernel", "modularity"]

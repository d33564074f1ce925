"""The built-in complex finders. Each loads its `_search` module, and NumPy, only when it runs."""

import multiscale as ms
from multiscale_methods.finders.cfinder import CFinder
from multiscale_methods.finders.clusterone import ClusterONE
from multiscale_methods.finders.cmc import CMC
from multiscale_methods.finders.mcl import MCL
from multiscale_methods.finders.mcode import MCODE
from multiscale_methods.finders.persistent import Persistent


@ms.hookimpl
def multiscale_finders() -> list[type]:
    return [Persistent, ClusterONE, MCODE, CFinder, CMC, MCL]

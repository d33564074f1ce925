"""Pictures of sweeps, levels and complexes, drawn with matplotlib.

Each function draws on its `ax`: axes, an empty figure, which it sizes to fit, or by default a new
pyplot figure. A picture of several panels divides the room of the axes that it is given.
"""

import lazy_loader

# The public names are listed in __init__.pyi. Checking a path must not import matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

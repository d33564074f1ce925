"""The installed distribution's name and version."""

from importlib.metadata import version

DISTRIBUTION = "multiscale-communities"
__version__ = version(DISTRIBUTION)

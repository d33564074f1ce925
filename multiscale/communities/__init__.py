"""The evidence for single communities: those that last across scales, and those of a level."""

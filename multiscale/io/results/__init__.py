"""Saving and exporting results."""

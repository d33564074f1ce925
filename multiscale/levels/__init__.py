"""Levels: detecting, importing, scoring and comparing them."""

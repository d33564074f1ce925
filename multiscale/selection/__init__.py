"""Picks the significant levels out of any sweep."""

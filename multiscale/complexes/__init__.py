"""Complexes: finding, evaluating and comparing them."""

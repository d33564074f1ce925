"""Reading labels and complexes."""

"""Runs any detector across scales: range, seeds, workers, progress and checkpoints."""

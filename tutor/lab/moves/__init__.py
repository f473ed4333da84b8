"""Moves: each makes a new model from the one in the lab."""

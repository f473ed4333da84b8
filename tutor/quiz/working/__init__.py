"""Hints and worked solutions, generated from the way in which a key was made."""

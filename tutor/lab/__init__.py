"""The lab: its state, moves, views and games, with no screen."""

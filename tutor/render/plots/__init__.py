"""A module for each kind of plot, with its `draw` and `describe`."""

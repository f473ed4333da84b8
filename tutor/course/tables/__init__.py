"""Descriptions of the figures that are made of grids."""

"""Plots as SVG. Each module draws its namesake in `course.plots`."""

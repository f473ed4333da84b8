"""Descriptions of plots. Each module is drawn by its namesake in `render.plots`."""

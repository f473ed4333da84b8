"""A model as other programs print it: one module for each, with a function `printout`."""

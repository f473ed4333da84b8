"""Lesson files as typed objects, their expression language, and data drawn from a seed."""

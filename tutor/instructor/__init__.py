"""Tools for those who write lessons and run classes."""

"""Users' data files, read into engine tables."""

"""Lessons as printable worksheets and as Moodle questions."""

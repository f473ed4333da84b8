"""The full-screen front end, and the only importer of Textual."""

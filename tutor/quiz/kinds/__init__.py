"""The kinds of question, a module each. `table` lists them."""

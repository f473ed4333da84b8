"""The kinds of question, a module each. `table` finds them."""

"""Questions made from any model, written in the language of lessons."""

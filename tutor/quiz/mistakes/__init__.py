"""Known mistakes: the wrong value that each would give for a key, and what to say of it."""

"""Games: each lets the learner push one number about, and see what follows."""

"""A terminal tutor for regression with categorical predictors."""

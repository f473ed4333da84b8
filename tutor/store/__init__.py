"""The learner's progress on disk."""

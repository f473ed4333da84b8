"""Reading and marking replies, and the state machine that walks a learner through a lesson."""

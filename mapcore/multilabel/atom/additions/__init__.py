"""Ours, not the paper's: ridge and the balancing of features, and any learner of the user's."""

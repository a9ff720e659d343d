"""Fitted curves, their likelihoods and their intervals."""

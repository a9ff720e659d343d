"""Samples, how they are drawn, and what is done to them before fitting."""

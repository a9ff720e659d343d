"""Advice on measured data: the kind of noise, the belief about the curve, and what the user should know."""

"""Bases, factors, double-double arithmetic and distributions."""

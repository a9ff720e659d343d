"""Choosing a degree."""

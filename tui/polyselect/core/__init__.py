"""The mathematics. No input, output or user interface."""

"""The mathematics. No input or output, no screen state, and no wording of results."""

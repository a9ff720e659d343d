"""A class: who is in it, what they have answered, and how that is marked."""

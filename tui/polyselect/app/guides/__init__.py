"""Activities that borrow the lab: lessons and the guessing game."""

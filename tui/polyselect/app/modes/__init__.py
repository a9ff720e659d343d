"""What can be under way in the lab: a grabbed point, a run, a lesson, the game."""

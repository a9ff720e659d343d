"""What the user is doing: the state, its history, lessons and the game. No Textual."""

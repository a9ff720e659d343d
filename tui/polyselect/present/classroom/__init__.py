"""A class as the instructor sees it: the board, and the grades."""

"""The parts of the main screen. Each is told what to show, and posts messages."""

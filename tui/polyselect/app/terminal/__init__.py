"""Talking to a real terminal over a link that may be slow, old or dead."""

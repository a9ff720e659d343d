"""What the keys and the palette do."""

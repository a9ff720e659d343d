"""Windows that open over the main screen. Each returns a value, or None if it is closed."""

"""Windows that open over the main screen."""

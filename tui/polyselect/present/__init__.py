"""Results as text and as plots, shared by the app, the commands and reports."""

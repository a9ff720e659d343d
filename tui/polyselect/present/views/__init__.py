"""The views, a module each. The app, notes and reports all take them from `registry`."""

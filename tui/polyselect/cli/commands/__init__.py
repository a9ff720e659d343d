"""The commands, a module each: its `SUMMARY`, its `options` and its `run`."""

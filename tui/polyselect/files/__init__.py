"""Tables in; data sets, saved work and lessons in and out."""

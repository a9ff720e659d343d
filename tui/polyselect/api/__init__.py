"""The Python interface: the core's results, with the words and the input forms that users expect."""

"""The files of a class: the roster, the answer key, the shared folder and what is handed in."""

"""A `Report` for a terminal, a program, a pull request or a browser."""

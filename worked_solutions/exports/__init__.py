"""A sheet for other systems: a Gradescope autograder, and Moodle XML."""

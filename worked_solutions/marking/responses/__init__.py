"""From the files that a lecturer has, to each student's attempts."""

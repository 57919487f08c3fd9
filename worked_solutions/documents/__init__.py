"""Find the steps in Markdown, LaTeX and notebooks, check them, and report."""

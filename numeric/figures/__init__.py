"""Figures for print, in one style. Each function returns a Matplotlib `Figure`."""

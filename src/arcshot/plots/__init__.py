"""Figures from results. Importing any module here but this one loads Matplotlib."""

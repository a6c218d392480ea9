"""Whole recordings: staying on the animal, keeping pace, and what a correction costs."""

"""How well the guide finds what went wrong, and what a correction then repairs."""

"""What each of the `focus` engine's choices is worth, and what the superpixel graph would add."""

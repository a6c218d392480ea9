"""What to track, in which order and how far: the same for every engine and interface."""

"""Which frame, and which spot on it, to ask the person about next."""

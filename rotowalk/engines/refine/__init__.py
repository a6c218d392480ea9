"""A pixel-level Markov random field that follows any engine. Jang and Kim 2016, section 3.4."""

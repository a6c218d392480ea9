"""Many people on one server, and several workers on one batch."""

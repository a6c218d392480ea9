"""What the graph engines share: each object is followed in a window of superpixels."""

"""From clicks, a box or scribbles to a mask on one frame, for the graph engines."""

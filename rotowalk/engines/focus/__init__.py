"""SAM 2.1 on a small window that follows each object, with optical flow between its frames."""

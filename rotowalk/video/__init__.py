"""Videos and image sequences, read as frames that are numbered by decoding."""

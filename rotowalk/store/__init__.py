"""What the service keeps: rows in SQL, and videos and exports as blobs.

Functions here work inside the caller's transaction, so that several can be one atomic step.
"""

"""Everything that decodes video or runs an engine, and the two runners that hand it work."""

"""What the command line and the API both say of a suggestion."""

SUGGESTION_FIELDS = {"frame", "object", "x", "y", "region", "score", "reason", "quality"}

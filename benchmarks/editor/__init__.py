"""The editor in Chromium."""

"""Rotowalk: a mask for every object on every frame of a video, from a few clicks."""

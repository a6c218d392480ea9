"""Competing random walkers, frame by frame.

Jang and Kim, "Semi-supervised Video Object Segmentation Using Multiple Random Walkers", BMVC 2016.
"""

"""Harmonic labels on a superpixel graph, with per-frame self-training.

Fathi, Balcan, Ren and Rehg, "Combining Self Training and Active Learning for Video
Segmentation", BMVC 2011.
"""

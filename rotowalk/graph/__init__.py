"""Superpixels, features, flow, edges and solvers: arrays in, arrays out."""

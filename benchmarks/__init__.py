"""Accuracy, speed and memory against their targets. See docs/benchmarks.md."""

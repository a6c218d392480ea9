"""SAM 2.1 on ONNX Runtime, for pictures of any shape. Arrays in, arrays out.

Ravi et al., "SAM 2: Segment Anything in Images and Videos", 2024.
"""

"""The network's parts as ONNX graphs, written from the published weights."""

name: degrain-training
channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch=2.10
  - onnx
  - onnxruntime
  - numpy
  - pillow
  - scipy
  - ruff
  - mypy
  - pytest

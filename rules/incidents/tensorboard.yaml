incidents:
  - text: distutils' has no attribute 'version'
    cause: setup.version-mismatch
    title: code that uses distutils.version without importing it fails with setuptools 59.6 or newer
    note: The TensorBoard support of PyTorch 1.10 and older does this.
    fixes:
      - text: Go back to the last setuptools that works with it
        command: pip install setuptools==59.5.0
      - text: Or upgrade the last package in the traceback; for PyTorch, take 1.11 or newer
    links: https://github.com/pytorch/pytorch/issues/69894
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/utils/tensorboard/__init__.py", line 9, in <module>
      AttributeError: module 'distutils' has no attribute 'version'

  - text: unexpected keyword argument 'log_dir'
    frames: 'tensorboardX|\A\z'
    regex: 'TypeError: __init__'
    confidence: possible
    cause: setup.version-mismatch
    title: tensorboardX 1.7 renamed log_dir to logdir
    fixes:
      - text: Pass the folder as a positional argument, as in SummaryWriter(path)
      - text: Or upgrade tensorboardX, which accepts both names again
        command: pip install -U tensorboardX
    links: https://github.com/r9y9/deepvoice3_pytorch/pull/159
    match: "Traceback (most recent call last):\n  File \"/env/tensorboardX/writer.py\", line 9, in _get_file_writer\nTypeError: __init__() got an unexpected keyword argument 'log_dir'"

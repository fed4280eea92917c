incidents:
  - text: mutable default <class 'fairseq.
    misleads: true
    cause: setup.version-mismatch
    title: fairseq 0.12 does not work on Python 3.11 or newer
    fixes:
      - text: Make the environment with Python 3.10, and with a pip that accepts fairseq's old requirements
        command: conda create -n fairseq python=3.10 "pip<24.1"
    links: https://github.com/facebookresearch/fairseq/issues/5012
    match: "ValueError: mutable default <class 'fairseq.dataclass.configs.CommonConfig'> for field common is not allowed: use default_factory"

  - text:
      - Please build (or rebuild) Cython components
      - Please build Cython components
      - No module named 'fairseq.data.data_utils_fast'
      - No module named 'fairseq.data.token_block_utils_fast'
    misleads: true
    cause: setup.missing-module
    title: fairseq's Cython parts are not built for this Python and NumPy
    fixes:
      - text: Build them in the folder of the fairseq source that the job imports
        command: pip install cython && python setup.py build_ext --inplace --force
    links:
      - https://github.com/facebookresearch/fairseq/issues/1376
      - https://github.com/facebookresearch/fairseq/issues/2106
    match: "ImportError: Please build Cython components with: `pip install --editable .` or `python setup.py build_ext --inplace`"

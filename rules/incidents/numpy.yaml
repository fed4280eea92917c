incidents:
  - text:
      - Numpy is not available
      - Could not infer dtype of numpy.
    regex: 'Numpy is not available|Could not infer dtype of numpy\.(?:float(?:32|64)|int(?:32|64)|uint8)\b'
    cause: setup.abi-mismatch
    title: this PyTorch cannot use the installed NumPy
    note: PyTorch before 2.3 works only with NumPy 1. The warning "Failed to initialize NumPy" above gives the reason.
    fixes:
      - text: Install the last NumPy 1
        command: pip install numpy==1.26.4
      - text: Or keep NumPy 2, and upgrade PyTorch
        command: pip install -U torch torchvision
    links: https://github.com/pytorch/pytorch/issues/132179
    match: "RuntimeError: Numpy is not available"

  - text: No module named 'numpy._core
    cause: setup.version-mismatch
    title: a file or a package was made with NumPy 2, and NumPy 1 is installed
    fixes:
      - text: Install the last NumPy 1, which reads most files of NumPy 2
        command: pip install numpy==1.26.4
        unless: numpy>=1.26.1
      - text: If it still fails, use NumPy 2; PyTorch must then be 2.3 or newer
        command: pip install "numpy>=2"
    links:
      - https://github.com/gausspy/gausspy/issues/29
      - https://github.com/numpy/numpy/issues/28340
    match: "ModuleNotFoundError: No module named 'numpy._core'"

  - text: The requested array has an inhomogeneous shape
    frames: '\A(?!(?s:.*)(?:tokenization_utils|data_collator|feature_extraction_utils))'
    cause: model.shape
    title: the code tried to make one NumPy array from items of different lengths
    note: NumPy before 1.24 made an array of objects here, with only a warning.
    fixes:
      - text: If the items should have one shape, pad or resize them, or find the one that differs
      - text: If they are meant to differ, pass dtype=object to np.array, or keep them in a list
      - text: For old code that you cannot change, go back to NumPy 1.23, which needs Python 3.11 or older
        command: pip install numpy==1.23.5
    links:
      - https://github.com/CenterForMedicalGeneticsGhent/WisecondorX/issues/99
      - https://github.com/princeton-nlp/SimCSE/issues/276
    match: |
      Traceback (most recent call last):
        File "/app/fit.py", line 9, in load
      ValueError: setting an array element with a sequence. The requested array has an inhomogeneous shape after 1 dimensions. The detected shape was (5,) + inhomogeneous part.

  - text: "OverflowError: Python integer"
    regex: 'Python integer (?<value>-?\d+) out of bounds for (?<integer_type>u?int\d+)'
    cause: setup.version-mismatch
    title: NumPy 2 refuses to put {value} into {integer_type}
    note: NumPy 1 chose a wider type or wrapped the value around, with no error.
    fixes:
      - text: Convert the array to a wider type before that line, as with .astype(np.int64)
      - text: Or, if the code was written for NumPy 1, go back to it
        command: pip install "numpy<2"
    links:
      - https://github.com/lyuwenyu/RT-DETR/issues/580
      - https://github.com/leswright1977/PyThermalCamera/issues/21
    match: "OverflowError: Python integer 300 out of bounds for uint8"

  - text: Object arrays cannot be loaded when allow_pickle=False
    cause: setup.version-mismatch
    title: since 1.16.3, NumPy does not load pickled objects unless it is asked to
    fixes:
      - text: If you trust the file, pass allow_pickle=True to np.load(); such a file can run any code
      - text: If a library makes the call, upgrade that library
    links: https://github.com/jrwnter/cddd/issues/3
    match: "ValueError: Object arrays cannot be loaded when allow_pickle=False"

  - text: cannot be safely interpreted as an integer
    cause: setup.version-mismatch
    title: since NumPy 1.18, linspace needs a whole number of points
    fixes:
      - text: If pycocotools makes the call, upgrade it
        command: pip install -U pycocotools
      - text: Otherwise put int() around the third argument of np.linspace
      - text: Or go back to NumPy 1.17
    links: https://github.com/PaddlePaddle/PaddleDetection/issues/245
    match: "TypeError: object of type <class 'numpy.float64'> cannot be safely interpreted as an integer."

  - text: "'numpy._DTypeMeta' object is not subscriptable"
    cause: setup.version-mismatch
    title: a package, often OpenCV 4.8, needs NumPy 1.22 or newer
    fixes:
      - text: Upgrade NumPy
        command: pip install 'numpy>=1.22,<2'
      - text: Or go back to an older OpenCV
        command: pip install 'opencv-python<4.8'
    links: https://github.com/nutonomy/nuscenes-devkit/issues/968
    match: "TypeError: 'numpy._DTypeMeta' object is not subscriptable"

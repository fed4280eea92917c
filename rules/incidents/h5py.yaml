incidents:
  - text: "'str' object has no attribute 'decode'"
    frames: '\A\z'
    confidence: possible
    cause: setup.version-mismatch
    title: the code called decode() on a str, as old Keras does with h5py 3
    fixes:
      - text: If this happens while Keras loads an .h5 file, go back to h5py 2
        command: pip install h5py==2.10.0
      - text: In your own code, remove the call to .decode()
    candidates:
      - id: python.exception
        check: The line is your own, and reads no HDF5 file
    links: https://github.com/mdhmz1/Auto-Annotate/issues/13
    match: "AttributeError: 'str' object has no attribute 'decode'"
    no_match: "Traceback (most recent call last):\n  File \"fit.py\", line 9, in read\n    name.decode()\nAttributeError: 'str' object has no attribute 'decode'"

  - text: "'Dataset' object has no attribute 'value'"
    cause: setup.version-mismatch
    title: h5py 3 removed Dataset.value
    fixes:
      - text: Write [()] instead of .value
      - text: Or go back to h5py 2
        command: pip install h5py==2.10.0
    links: https://github.com/facebookresearch/VideoPose3D/issues/198
    match: "AttributeError: 'Dataset' object has no attribute 'value'"

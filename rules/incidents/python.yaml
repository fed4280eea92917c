incidents:
  - text: "'collections'"
    regex: '(?:name|attribute) ''(?<name>(?:Mutable)?(?:Mapping|Sequence|Set)|Iterable|Iterator|Callable|Sized|Hashable|Container)'''
    cause: setup.version-mismatch
    title: Python 3.10 keeps {name} only in collections.abc
    fixes:
      - text: Import {name} from collections.abc, or upgrade the last package in the traceback
      - text: Or use Python 3.9 or older
    links: https://github.com/eyurtsev/FlowCytometryTools/pull/31
    match:
      - "ImportError: cannot import name 'Iterable' from 'collections'"
      - "AttributeError: module 'collections' has no attribute 'Mapping'"

  - text: "unsupported pickle protocol: "
    regex: 'protocol: (?<protocol>[345])\b'
    cause: setup.version-mismatch
    title: the file was saved by a newer Python, with pickle protocol {protocol}
    fixes:
      - text: Use a newer Python; protocol 5 needs 3.8, and 3 and 4 need Python 3
      - text: For protocol 5 on Python 3.6 or 3.7, install pickle5, and write import pickle5 as pickle
        command: pip install pickle5
    links: https://github.com/DeepLabCut/DLCutils/issues/19
    match: "ValueError: unsupported pickle protocol: 5"

  - text: "No such file or directory: 'java'"
    specificity: 6
    cause: setup.missing-module
    title: Java is not installed, and a metric such as METEOR needs it
    fixes:
      - text: Install libsndfile
        command: sudo apt-get install default-jre
      - text: Without root, install Java with conda
        command: conda install -c conda-forge openjdk
    links: https://github.com/tylin/coco-caption/issues/22
    match: "FileNotFoundError: [Errno 2] No such file or directory: 'java'"

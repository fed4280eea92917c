incidents:
  - text: module 'spconv' has no attribute 'S
    cause: setup.version-mismatch
    title: the code was written for spconv 1
    fixes:
      - text: Write import spconv.pytorch as spconv instead of import spconv
      - text: Or build spconv 1.2.1, which is probably the version that the project uses
    links: https://github.com/Eaphan/GLENet/issues/13
    match: "AttributeError: module 'spconv' has no attribute 'SparseSequential'"

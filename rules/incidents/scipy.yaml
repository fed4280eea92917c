incidents:
  - text:
      - scipy.misc
      - scipy.ndimage' has no attribute 'imread'
    regex: '(?:name|attribute) ''(?:imread|imsave|imresize|imrotate|toimage|fromimage|bytescale)'''
    cause: setup.version-mismatch
    title: SciPy 1.2 and 1.3 removed the functions for image files
    fixes:
      - text: Use imageio.imread and imageio.imwrite, and Pillow's Image.fromarray() and resize(); unlike SciPy's, they do not scale values to 0-255
      - text: Or go back to a SciPy that has them, which needs Pillow and Python 3.7 or older
        command: pip install scipy==1.1.0 pillow
    links: https://github.com/scipy/scipy/issues/10224
    match:
      - "AttributeError: module 'scipy.misc' has no attribute 'imread'"
      - "ImportError: cannot import name 'imresize' from 'scipy.misc'"

  - text: "'scipy.linalg'"
    regex: '(?:name|attribute) ''tri[lu]?'''
    cause: setup.version-mismatch
    title: SciPy 1.13 removed tri, tril and triu
    fixes:
      - text: Go back to MarkupSafe 2.0
        command: pip install 'scipy<1.13'
      - text: Or upgrade the package that uses them, often JAX or Gensim; in your own code, take them from NumPy
    links: https://github.com/martinpacesa/BindCraft/issues/132
    match: "AttributeError: module 'scipy.linalg' has no attribute 'tril'"

  - text: "ValueError: Imaginary component"
    confidence: possible
    cause: setup.version-mismatch
    title: the matrix square root in the FID score failed
    fixes:
      - text: Install SciPy 1.11.1, or 1.13 or newer. Versions 1.11.2 to 1.12 have this bug
        command: pip install scipy==1.11.1
      - text: Use more than 2048 images in each set
    links: https://github.com/mseitzer/pytorch-fid/issues/103
    match: "ValueError: Imaginary component 3.5e+90"

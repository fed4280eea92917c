incidents:
  - text:
      - image file is truncated
      - broken data stream when reading image file
    cause: data.corrupt
    title: an image file is incomplete or damaged
    fixes:
      - text: Print the path in the dataset's __getitem__ when this error happens, then download that file again or leave it out
      - text: Or let Pillow load such files; the missing part of each image is then blank
        command: from PIL import ImageFile; ImageFile.LOAD_TRUNCATED_IMAGES = True
    links:
      - https://github.com/pytorch/vision/issues/138
      - https://github.com/eriklindernoren/PyTorch-YOLOv3/issues/162
    match: "OSError: image file is truncated (12 bytes not processed)"

  - text: could be decompression bomb DOS attack
    regex: 'DecompressionBombError: Image size \((?<pixels>\d+) pixels\)'
    cause: data.corrupt
    title: an image has {pixels} pixels, more than Pillow's safety limit
    fixes:
      - text: If you trust the images, raise the limit where the dataset is defined; each such image takes much memory
        command: from PIL import Image; Image.MAX_IMAGE_PIXELS = {pixels}
      - text: Or make the largest images smaller before training
    links: https://github.com/deepfates/memery/issues/10
    match: "PIL.Image.DecompressionBombError: Image size (400000000 pixels) exceeds limit of 178956970 pixels, could be decompression bomb DOS attack."

  - text:
      - Decompressed Data Too Large
      - Decompressed data too large
    cause: data.corrupt
    title: a PNG file has more metadata than Pillow's safety limit
    fixes:
      - text: If you trust the images, raise the limit where the dataset is defined
        command: from PIL import PngImagePlugin; PngImagePlugin.MAX_TEXT_CHUNK = 64 * 2**20
    links: https://github.com/python-pillow/Pillow/issues/8363
    match: "ValueError: Decompressed data too large for PngImagePlugin.MAX_TEXT_CHUNK"

  - text: cannot import name 'PILLOW_VERSION'
    cause: setup.version-mismatch
    title: Pillow removed PILLOW_VERSION, which torchvision before 0.5 imports
    fixes:
      - text: Go back to Pillow 6
        command: pip install 'pillow<7'
      - text: Or upgrade torchvision to 0.5 or newer
      - text: Or write __version__ instead of PILLOW_VERSION, in the last file in the traceback
    links: https://github.com/pytorch/vision/issues/1712
    match: "ImportError: cannot import name 'PILLOW_VERSION' from 'PIL'"

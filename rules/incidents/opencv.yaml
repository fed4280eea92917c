incidents:
  - text: module 'cv2
    regex: 'module ''cv2[\w.]*'' has no attribute ''(?:DictValue|gapi_wip_gst_GStreamerPipeline|GStreamerPipeline|_registerMatType|Text)'''
    cause: setup.version-mismatch
    title: files of two OpenCV versions are mixed in one cv2 folder
    note: All the OpenCV packages write to that folder. NVIDIA's containers have one more, named opencv.
    fixes:
      - text: Remove them all, then install one
        command: pip uninstall -y opencv opencv-python opencv-python-headless opencv-contrib-python opencv-contrib-python-headless; pip install opencv-python-headless
      - text: If the error about DictValue remains, use this older release
        command: pip install opencv-python-headless==4.8.0.74
    links: https://github.com/opencv/opencv-python/issues/884
    match: "AttributeError: module 'cv2.dnn' has no attribute 'DictValue'"

  - text:
      - Could not load the Qt platform plugin "xcb"
      - Could not find the Qt platform plugin "xcb"
    regex: 'cv2[/\\]qt[/\\]plugins'
    only: anywhere
    cause: setup.missing-library
    title: OpenCV's own Qt could not open a window
    fixes:
      - text: On a server, remove calls to cv2.imshow, and have Matplotlib draw to files
        command: export MPLBACKEND=Agg
      - text: Use the OpenCV without Qt, which also avoids conflicts with PyQt
        command: pip uninstall -y opencv-python opencv-contrib-python opencv-python-headless; pip install opencv-python-headless
    links:
      - https://github.com/opencv/opencv-python/issues/447
      - https://github.com/muskie82/MonoGS/issues/131
    match: |
      qt.qpa.plugin: Could not load the Qt platform plugin "xcb" in "/env/site-packages/cv2/qt/plugins" even though it was found.
      Aborted (core dumped)

  - text: is incompatible with cv::Mat
    regex: 'Layout of the output array \w+ is incompatible'
    cause: python.exception
    title: OpenCV cannot draw on an array that was transposed or sliced
    fixes:
      - text: Make a contiguous copy of the image first
        command: image = np.ascontiguousarray(image)
    links: https://github.com/clovaai/CRAFT-pytorch/issues/84
    match: "TypeError: Layout of the output array img is incompatible with cv::Mat"

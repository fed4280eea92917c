incidents:
  - text: ['''collections.OrderedDict'' object ', '''dict'' object has no attribute ''']
    regex: 'OrderedDict'' object (?:is not callable|has no attribute ''(?:to|cuda|float|half)'')|object has no attribute ''(?:eval|parameters|named_parameters|state_dict|load_state_dict|modules)'''
    cause: checkpoint.mismatch
    title: the code uses a dictionary, such as saved weights, as if it were the model
    fixes:
      - text: Build the model first, then call model.load_state_dict(torch.load(path)); do not assign the result to model
      - text: If the file is a whole training checkpoint, its weights are under a key such as "model" or "state_dict"
    links: https://github.com/pytorch/vision/issues/1452
    match: 'AttributeError: ''collections.OrderedDict'' object has no attribute ''eval'''

  - text: 'Can''t get attribute '''
    regex: 'attribute ''(?<missing>\w+)'' on <module ''(?<module>(?!__m)[\w.]+)'''
    frames: '(?s)\A(?!.*multiprocessing[/\\])'
    specificity: -1
    cause: checkpoint.mismatch
    title: the saved object needs {missing}, which this version of {module} does not have
    fixes:
      - text: Use the version of the code or library that saved the file, or weights that were made for your version
      - text: Or, if {module} is part of your project, copy {missing} into it from that version
    links:
      - https://github.com/deepcam-cn/yolov5-face/issues/84
      - https://github.com/xugaoxiang/yolov5-pyqt5/issues/5
    match: 'AttributeError: Can''t get attribute ''C3'' on <module ''models.common'' from ''/app/models/common.py''>'

  - text: 'A load persistent id instruction was encountered'
    cause: checkpoint.mismatch
    title: a part of a torch.save file was read as a plain pickle
    fixes:
      - text: If you unzipped the checkpoint and loaded data.pkl, load the original file instead. A .pt or .pth file must stay zipped
      - text: Read the file with torch.load(), not pickle.load()
    links:
      - https://github.com/microsoft/LMOps/issues/94
      - https://github.com/bartn8/stereoanywhere/issues/5
    match: '_pickle.UnpicklingError: A load persistent id instruction was encountered,'

  - text: 'constants.pkl'
    regex: 'failed locating file|file not found'
    specificity: 3
    cause: checkpoint.mismatch
    title: torch.jit.load() got a file that is not TorchScript
    fixes:
      - text: Load it with torch.load() and load_state_dict(), since torch.save() wrote it
      - text: Or export the model with torch.jit.trace() or torch.jit.script(), and load that file
    links: https://github.com/PeterL1n/BackgroundMattingV2/issues/65
    match: 'RuntimeError: PytorchStreamReader failed locating file constants.pkl: file not found'

  - text: ['cannot instantiate ''PosixPath''', 'cannot instantiate ''WindowsPath''']
    cause: checkpoint.mismatch
    title: the file holds a path object from another operating system
    fixes:
      - text: On Windows, set pathlib.PosixPath = pathlib.WindowsPath before loading, and set it back afterwards. On Linux, swap the two names
      - text: From now on, save paths as str
    links: https://github.com/KevinLTT/video2bvh/issues/41
    match: 'NotImplementedError: cannot instantiate ''PosixPath'' on your system'

  - text: '''NoneType'' object has no attribute ''seek'''
    misleads: true
    cause: data.missing-file
    title: torch.load() got None instead of a path
    fixes:
      - text: Give the checkpoint's path; the option or setting that should hold it is not set
    links: https://github.com/sgrvinod/a-PyTorch-Tutorial-to-Image-Captioning/issues/124
    match: 'AttributeError: ''NoneType'' object has no attribute ''seek''. You can only torch.load from a file that is seekable.'

  - text: 'KeyError: '''
    regex: '^KeyError: ''(?<key>model|net|module|params|params_ema|ema|optimizer|epoch)'''
    frames: '\A\z|(?i:load_state_dict|torch\.load|ckpt|checkpoint)[^\n]*\n?\z'
    confidence: possible
    specificity: -2
    cause: checkpoint.mismatch
    title: a dictionary, probably the checkpoint, has no entry {key}
    fixes:
      - text: Check that this is the right kind of file. To resume, you need a checkpoint from this program, not pretrained weights
      - text: If the file has only weights, pass all of it to model.load_state_dict(), without ["{key}"]
    links:
      - https://github.com/antoyang/TubeDETR/issues/5
      - https://github.com/jwyang/faster-rcnn.pytorch/issues/332
    match: |
      Traceback (most recent call last):
        File "main.py", line 9, in main
          net.load_state_dict(checkpoint['model'])
      KeyError: 'model'

  - text: 'No module named'
    regex: 'No module named ''?(?<module>(?!numpy)[\w.]+)'
    frames: '(?:unpickler\.load\(\)|super\(\)\.find_class\([^\n]*)\n?\z'
    specificity: 2
    cause: checkpoint.mismatch
    title: the file holds whole objects, and needs the module {module} that defined them
    fixes:
      - text: Run from the root of the project that saved the file, or add that folder to PYTHONPATH
      - text: If {module} is part of a library, install the version of it that saved the file
      - text: Or load it once in that project, and save only its state_dict()
    links:
      - https://github.com/ultralytics/yolov5/issues/1680
      - https://github.com/facebookresearch/InferSent/issues/11
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/serialization.py", line 9, in _load
          result = unpickler.load()
      ModuleNotFoundError: No module named 'models'

  - text: ['maximum supported version for reading is', '<= kMaxSupportedFileFormatVersion']
    cause: setup.version-mismatch
    title: a newer PyTorch saved this file
    fixes:
      - text: Upgrade to the PyTorch that saved it; a file of version 3 needs 1.6 or newer
      - text: Or load the file in that newer version, and save it again with _use_new_zipfile_serialization=False
    links:
      - https://github.com/pytorch/pytorch/issues/47243
      - https://github.com/WongKinYiu/ScaledYOLOv4/issues/199
    match: 'RuntimeError: Attempted to read a PyTorch file with version 3, but the maximum supported version for reading is 2.'

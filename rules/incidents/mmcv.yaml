incidents:
  - text: is not in the
    regex: '(?<type>[\w.]+) is not in the (?<registry>[\w:-]+(?: [\w:-]+){0,2}) registry'
    misleads: true
    cause: job.bad-arguments
    title: the config names {type}, which is not in the {registry} registry
    note: A class is registered only when Python imports the file that defines it.
    fixes:
      - text: Name the module that defines {type} in the config's custom_imports = dict(imports=[...]), and check that the class has @register_module()
      - text: If the project has its own copy of mmdet, mmseg or a similar package, install that copy from the project's root
        command: pip install -e .
      - text: If {type} is built in, check its spelling, and that the config is for the installed version
    links:
      - https://github.com/open-mmlab/mmdetection/issues/7796
      - https://github.com/open-mmlab/mmdetection/issues/5974
    match:
      - 'KeyError: "Detector: ''TinyHead is not in the models registry''"'
      - "KeyError: 'TinyHead is not in the mmdet::model registry. Please check whether the value of `TinyHead` is correct or it was registered as expected.'"

  - text: is used but incompatible. Please install mmcv>=2
    regex: 'MMCV==(?<installed>\S+) is used.*mmcv(?<wanted>>=2[\w.]*\w), (?<limit><=?\d[\w.]*\w)'
    misleads: true
    cause: setup.version-mismatch
    title: this OpenMMLab package needs mmcv {wanted} and {limit}, and {installed} is installed
    fixes:
      - text: Install an mmcv in that range with mim, which looks for a build for your PyTorch and CUDA
        command: pip uninstall -y mmcv mmcv-full; pip install openmim && mim install mmcv{wanted},{limit}
      - text: If the project was written for mmcv 1, keep that, and install the older mmdet or mmseg that the project asks for
    links: https://github.com/open-mmlab/mmdetection/issues/12312
    match: "AssertionError: MMCV==2.2.0 is used but incompatible. Please install mmcv>=2.0.0rc4, <2.2.0."

  - text: is used but incompatible. Please install mmcv>=1
    regex: 'MMCV==(?<installed>\S+) is used.*mmcv(?<wanted>>=1[\w.]*\w), (?<limit><=?\d[\w.]*\w)'
    misleads: true
    cause: setup.version-mismatch
    title: this OpenMMLab package needs mmcv {wanted} and {limit}, and {installed} is installed
    fixes:
      - text: Install an mmcv in that range; before 2.0 the package with the CUDA operators is named mmcv-full
        command: pip uninstall -y mmcv mmcv-full; pip install openmim && mim install mmcv-full{wanted},{limit}
    links:
      - https://github.com/open-mmlab/mmcv/issues/2236
      - https://github.com/open-mmlab/mmpose/issues/1874
    match: "AssertionError: MMCV==2.1.0 is used but incompatible. Please install mmcv>=1.3.17, <=1.8.0."

  - text: No module named 'mmcv._ext'
    cause: setup.missing-module
    title: mmcv was installed without its compiled operators
    fixes:
      - text: For a project that uses mmcv 1, install mmcv-full instead of mmcv
        command: pip uninstall -y mmcv mmcv-full; pip install openmim && mim install mmcv-full
      - text: For a project that uses mmcv 2, install it again for this PyTorch
        command: pip uninstall -y mmcv mmcv-lite; pip install openmim && mim install --no-cache-dir "mmcv>=2,<2.2"
    links:
      - https://github.com/open-mmlab/mmdetection/issues/3272
      - https://github.com/wzzheng/TPVFormer/issues/48
    match: "ModuleNotFoundError: No module named 'mmcv._ext'"

  - text:
      - No module named 'mmcv.runner'
      - No module named 'mmcv.parallel'
      - cannot import name 'Config' from 'mmcv'
    cause: setup.version-mismatch
    title: the code was written for mmcv 1; mmcv 2 moved the runner and Config to mmengine
    fixes:
      - text: Go back to mmcv 1
        command: pip uninstall -y mmcv mmcv-lite; pip install openmim && mim install "mmcv-full<2"
      - text: Or import these names from mmengine
    links: https://github.com/open-mmlab/mmpose/issues/1874
    match: "ModuleNotFoundError: No module named 'mmcv.runner'"

  - text: FormatCode() got an unexpected keyword argument 'verify'
    cause: setup.version-mismatch
    title: yapf 0.40.2 removed an argument that mmcv and mmengine pass
    fixes:
      - text: Go back one release of yapf
        command: pip install yapf==0.40.1
    links: https://github.com/open-mmlab/mmdetection/issues/10962
    match: "TypeError: FormatCode() got an unexpected keyword argument 'verify'"

  - text: "'int' object has no attribute 'type'"
    frames: 'mmcv[/\\]parallel[/\\]_functions\.py'
    cause: setup.version-mismatch
    title: mmcv 1 passes a GPU's number where PyTorch 2.1 needs a device
    fixes:
      - text: In mmcv/parallel/_functions.py, change _get_stream(device) to
        command: _get_stream(torch.device("cuda", device))
      - text: Or go back to PyTorch 2.0 or older, and install mmcv-full again for it
    links: https://github.com/open-mmlab/mmdetection/issues/10720
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/mmcv/parallel/_functions.py", line 9, in forward
        File "/env/site-packages/torch/nn/parallel/_functions.py", line 9, in _get_stream
      AttributeError: 'int' object has no attribute 'type'

  - text: object has no attribute '_use_replicated_tensor_module'
    cause: setup.version-mismatch
    title: mmcv 1 reads an attribute of DistributedDataParallel that PyTorch 2 removed
    fixes:
      - text: In _run_ddp_forward of mmcv/parallel/distributed.py, replace the choice of module with
        command: module_to_run = self.module
      - text: Or go back to PyTorch 1.13, and install mmcv-full again for it
    links: https://github.com/TonyHongtaoWu/RainMamba/issues/6
    match: "AttributeError: 'MMDistributedDataParallel' object has no attribute '_use_replicated_tensor_module'"

  - text:
      - mmcv/_ext
      - implementation for device cuda
    regex: 'mmcv/_ext\S*: undefined symbol|implementation for device cuda\S* not found'
    cause: setup.abi-mismatch
    title: mmcv was built for another PyTorch or CUDA, or without CUDA
    fixes:
      - text: Uninstall mmcv, and install the same version again with mim, which chooses the build for your PyTorch and CUDA; before 2.0 it is named mmcv-full
        command: pip uninstall mmcv mmcv-full
      - text: If there is no such build, compile it with MMCV_WITH_OPS=1 and FORCE_CUDA=1, or go back to a PyTorch that has one
    links: https://github.com/open-mmlab/mmsegmentation/issues/124
    match:
      - "ImportError: /env/mmcv/_ext.so: undefined symbol: _ZN2at4_ops3addE"
      - "RuntimeError: nms_impl: implementation for device cuda:0 not found."

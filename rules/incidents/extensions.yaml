# A project's own compiled extensions.
incidents:
  - text:
      - cannot import name
      - "NameError: name '_C' is not defined"
    regex: 'name ''?(?:_C|_ext|\w+_(?:cuda|ext))(?:''|$)'
    unless: 'name ''?(?:is|has|use|get|build|requires?)_|to_cuda|from ''(?:torch|transformers|accelerate)[.'']|from ''[^'']*'' \([^)]*utils[^/)]*\.py\)'
    frames: '\A(?!(?s:.*)-packages[/\\]torch[/\\]__init__)'
    specificity: 4
    cause: setup.missing-module
    title: the project's compiled extension is not built
    fixes:
      - text: Build the extension, in the folder that has its setup.py or make.sh, as the project's install guide says
        command: pip install --no-build-isolation -e .
      - text: If you have built it, delete its build folder, and build it again in this environment with CUDA_HOME set; without nvcc, many projects skip the compiled part
      - text: If it is installed, run the job from another folder, so that Python does not import the unbuilt source
    links: https://github.com/Tramac/awesome-semantic-segmentation-pytorch/issues/25
    match:
      - "ImportError: cannot import name '_C' from 'boxes' (/work/boxes/__init__.py)"
      - "NameError: name '_C' is not defined"
      - "ImportError: cannot import name 'nms_cuda' from partially initialized module 'ops' (most likely due to a circular import)"

  - text: No module named
    regex: 'No module named ''?(?:[\w.]+\.)?(?:MultiScaleDeformableAttention|_C|_ext|_mask|\w+_cuda|cython_(?:bbox|nms)|[cg]pu_nms|DCNv?\d?|diff_gaussian_rasterization|simple_knn)(?:''|$)'
    unless: '''(?:torch|mmcv|vllm|flash_attn|fused_|scaled_|fast_)'
    cause: setup.missing-module
    title: the compiled module {module} is not built
    fixes:
      - text: Build the extension, in the folder that has its setup.py or make.sh, as the project's install guide says
        command: pip install --no-build-isolation -e .
      - text: If you have built it, delete its build folder, and build it again in this environment with CUDA_HOME set; without nvcc, many projects skip the compiled part
      - text: If it is installed, run the job from another folder, so that Python does not import the unbuilt source
    links: https://github.com/fundamentalvision/Deformable-DETR/issues/22
    match:
      - "ModuleNotFoundError: No module named 'MultiScaleDeformableAttention'"
      - "ModuleNotFoundError: No module named 'ops.nms_cuda'"
      - "ModuleNotFoundError: No module named 'pycocotools._mask'"

  - text:
      - ot compiled with GPU support
      - Not compiled with CUDA support
    cause: setup.abi-mismatch
    title: the extension was built without CUDA
    fixes:
      - text: Delete the extension's build folder, and build it again where nvcc and the GPU are visible; in a Docker build, set FORCE_CUDA=1
      - text: Before that, set CUDA_HOME to a toolkit of PyTorch's CUDA version; this must print True and a folder
        command: python -c 'import torch, torch.utils.cpp_extension as e; print(torch.cuda.is_available(), e.CUDA_HOME)'
    links: https://github.com/facebookresearch/maskrcnn-benchmark/issues/230
    match: "RuntimeError: Not compiled with GPU support"

  - text:
      - "\"AT_CHECK\" is undefined"
      - AT_CHECK' was not declared
    only: anywhere
    cause: setup.extension-build
    title: the extension uses AT_CHECK, which PyTorch 1.5 removed
    fixes:
      - text: In the extension's C++ and CUDA files, write TORCH_CHECK instead of AT_CHECK
    links: https://github.com/pytorch/pytorch/issues/36581
    match: "ops.cu(9): error: identifier \"AT_CHECK\" is undefined"

  - text: torch.utils.ffi is deprecated
    misleads: true
    cause: setup.version-mismatch
    title: the extension was written for PyTorch 0.4
    fixes:
      - text: Use the project's branch for PyTorch 1.0, or torchvision.ops for NMS and RoIAlign
      - text: Or go back to PyTorch 0.4, which needs Python 3.7 or older and an old GPU
        command: pip install torch==0.4.1
    links: https://github.com/MIC-DKFZ/medicaldetectiontoolkit/issues/67
    match: "ImportError: torch.utils.ffi is deprecated. Please use cpp extensions instead."

  - text: No module named '
    regex: 'named ''(?:(?:upfirdn2d|bias_act|filtered_lrelu)_plugin|fused|upfirdn2d)'''
    specificity: 3
    cause: setup.extension-build
    title: StyleGAN's CUDA extension could not be built
    fixes:
      - text: Install a full CUDA toolkit of PyTorch's version, with a C++ compiler and ninja; conda's cudatoolkit has no nvcc
      - text: Then build it again in a fresh folder
        command: export TORCH_EXTENSIONS_DIR=$(mktemp -d)
    links: https://github.com/NVlabs/stylegan2-ada-pytorch/issues/97
    match: "ImportError: No module named 'bias_act_plugin'"

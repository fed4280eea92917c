incidents:
  - text:
      - No module named 'fused_layer_norm_cuda'
      - No module named 'amp_C'
      - No module named 'apex_C'
      - No module named 'fused_adam_cuda'
    cause: setup.missing-module
    title: Apex was installed without its compiled parts
    fixes:
      - text: If the job does not need Apex, remove it. Many libraries use it only because it is installed
        command: pip uninstall apex
        unless: megatron
      - text: Build Apex with its C++ and CUDA extensions, which needs the nvcc of PyTorch's CUDA version
        command: APEX_CPP_EXT=1 APEX_CUDA_EXT=1 pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation git+https://github.com/NVIDIA/apex
    links: https://github.com/NVIDIA/apex/issues/499
    match: "ModuleNotFoundError: No module named 'fused_layer_norm_cuda'"

  - text:
      - cannot import name 'amp' from 'apex'
      - No module named 'apex.amp'
      - No module named 'apex.parallel'
    cause: setup.version-mismatch
    title: the installed Apex has no amp or parallel module; NVIDIA removed them in 2025
    fixes:
      - text: If only Transformers imports it and the job does not need Apex, remove Apex
        command: pip uninstall apex
        when: transformers
      - text: Build the last Apex that has them
        command: APEX_CPP_EXT=1 APEX_CUDA_EXT=1 pip install --force-reinstall --no-deps --no-build-isolation git+https://github.com/NVIDIA/apex@e13873debc4699d39c6861074b9a3b2a02327f92
      - text: Or change the code to PyTorch's torch.amp and DistributedDataParallel
    links:
      - https://github.com/modelscope/ms-swift/issues/4176
      - https://github.com/NVIDIA/apex/issues/1912
    match: "ImportError: cannot import name 'amp' from 'apex' (/env/site-packages/apex/__init__.py)"

  - text: cannot import name 'UnencryptedCookieSessionFactoryConfig'
    frames: '[/\\]apex[/\\]__init__\.py'
    cause: setup.version-mismatch
    title: the installed package named apex is a web toolkit, not NVIDIA's Apex
    fixes:
      - text: Remove that package
        command: pip uninstall apex
      - text: If the job needs NVIDIA's Apex, then build that from its source
        command: APEX_CPP_EXT=1 APEX_CUDA_EXT=1 pip install --no-build-isolation git+https://github.com/NVIDIA/apex
    links: https://github.com/NVIDIA-NeMo/Speech/issues/1971
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/apex/__init__.py", line 9, in <module>
      ImportError: cannot import name 'UnencryptedCookieSessionFactoryConfig' from 'pyramid.session' (unknown location)

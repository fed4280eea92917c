incidents:
  - text: "fatal error: cudnn.h: No such file"
    only: anywhere
    cause: setup.extension-build
    title: the compiler cannot find cuDNN's headers
    fixes:
      - text: Give the compiler the path of the cuDNN that came with PyTorch, then build again
        command: export CUDNN_PATH=$(python -c 'import nvidia.cudnn as c; print(c.__path__[0])'); export CPATH=$CUDNN_PATH/include${{CPATH:+:$CPATH}
    links: https://github.com/NVIDIA/TransformerEngine/issues/918
    match: "/src/common.h:3:10: fatal error: cudnn.h: No such file or directory"

  - text: "undefined symbol: "
    regex: 'transformer_engine_(?:torch|extensions)\S*\.so: undefined symbol: _Z'
    cause: setup.abi-mismatch
    title: Transformer Engine was built for another version of PyTorch
    fixes:
      - text: Build the newest Transformer Engine for the installed PyTorch; for CUDA 13, write cu13
        command: NVTE_PYTORCH_FORCE_BUILD=TRUE pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation transformer_engine transformer_engine_cu12 transformer_engine_torch
      - text: In an NVIDIA container, start again from a fresh container and keep its PyTorch. pip has probably replaced it
      - text: If the job does not use Transformer Engine, remove it. Other libraries import it whenever it is installed
        command: pip uninstall transformer_engine transformer_engine_torch
        unless: megatron
    links: https://github.com/NVIDIA/TransformerEngine/issues/1283
    match: "ImportError: /env/transformer_engine/transformer_engine_torch.cpython-312-x86_64-linux-gnu.so: undefined symbol: _ZN3c104cuda4stepEv"

  - text: ldconfig -p | grep 'lib
    regex: 'grep ''(?<library>lib(?:nvrtc|curand|cudnn))'
    cause: setup.missing-library
    specificity: 3
    title: Transformer Engine cannot find {library}
    fixes:
      - text: Set CUDA_HOME to the CUDA toolkit; if conda installed it, that is the environment
        command: export CUDA_HOME=$CONDA_PREFIX
    links: https://github.com/ArcInstitute/evo2/issues/99
    match: "subprocess.CalledProcessError: Command 'ldconfig -p | grep 'libnvrtc'' returned non-zero exit status 1."

  - text: cannot open shared object file
    regex: 'libcudnn\w*\.so'
    frames: '[/\\]transformer_engine[/\\]'
    cause: setup.missing-library
    title: Transformer Engine does not look in the cuDNN that came with PyTorch
    fixes:
      - text: Give Transformer Engine the path of that cuDNN
        command: export CUDNN_PATH=$(python -c 'import nvidia.cudnn as c; print(c.__path__[0])'); export LD_LIBRARY_PATH=$CUDNN_PATH/lib${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    links: https://github.com/NVIDIA/TransformerEngine/issues/1853
    match: |
      Traceback (most recent call last):
        File "/env/transformer_engine/common/__init__.py", line 9, in _load_cudnn
      OSError: libcudnn_adv.so.9: cannot open shared object file: No such file or directory

  - text: No module named 'transformer_engine_extensions'
    cause: setup.missing-module
    title: Transformer Engine was built without its part for PyTorch
    fixes:
      - text: Install Transformer Engine again after PyTorch, so that the build sees PyTorch
        command: pip uninstall transformer_engine && pip install --no-cache-dir --no-build-isolation 'transformer_engine[pytorch]'
    links: https://github.com/NVIDIA/TransformerEngine/issues/856
    match: "ModuleNotFoundError: No module named 'transformer_engine_extensions'"

incidents:
  - text: libcuda.so cannot found
    cause: setup.missing-library
    title: Triton cannot find the driver's libcuda.so
    fixes:
      - text: In a container, or on Colab or Kaggle, refresh the list of libraries as root
        command: ldconfig /usr/lib64-nvidia /usr/local/nvidia/lib64
      - text: Without root, give Triton the copy in the CUDA toolkit to link with
        command: export TRITON_LIBCUDA_PATH=$(dirname "$(dirname "$(which nvcc)")")/lib64/stubs
    links:
      - https://github.com/triton-lang/triton/pull/2019
      - https://github.com/huggingface/text-generation-inference/issues/1330
    match: "AssertionError: libcuda.so cannot found!"

  - text: cannot find -lcuda
    regex: 'cannot find -lcuda\b'
    only: anywhere
    cause: setup.extension-build
    title: the linker cannot find libcuda.so
    fixes:
      - text: Give the linker the copy in the CUDA toolkit
        command: export LIBRARY_PATH="$(dirname "$(dirname "$(which nvcc)")")/lib64/stubs:$LIBRARY_PATH"
      - text: With no toolkit, make a link named libcuda.so to the driver's libcuda.so.1, and add the link's folder to LIBRARY_PATH
    links:
      - https://github.com/state-spaces/mamba/issues/123
      - https://github.com/triton-lang/triton/pull/1981
    match: "/usr/bin/ld: cannot find -lcuda: No such file or directory"

  - text: "Python.h: No such file or directory"
    only: anywhere
    cause: setup.extension-build
    title: the compiler cannot find Python's header files
    fixes:
      - text: Install the headers for this Python; on Debian or Ubuntu
        command: sudo apt-get install "python$(python -c 'import sys; print("%d.%d" % sys.version_info[:2])')-dev"
        unless: windows
      - text: Without root, use a Python from conda or uv, which has its headers
    links:
      - https://github.com/sgl-project/sglang/pull/18644
      - https://github.com/theroyallab/tabbyAPI/pull/456
    match: "/tmp/build/cuda_utils.c:6:10: fatal error: Python.h: No such file or directory"

  - text: 0 active drivers ([]). There should only be one
    cause: setup.no-gpu
    title: Triton was started in a process that sees no GPU
    note: With Triton 3.2, just importing DeepSpeed or another library of kernels can cause this.
    fixes:
      - text: Run this step where a GPU is visible; under Ray, give the actor that imports the library a GPU too
      - text: If the step needs no GPU, upgrade the library that imports Triton, or go back to Triton 3.1, which belongs with PyTorch 2.5
        command: pip install triton==3.1.0
    links:
      - https://github.com/deepspeedai/DeepSpeed/issues/7028
      - https://github.com/ray-project/ray/issues/50406
    match: "RuntimeError: 0 active drivers ([]). There should only be one."

  - text:
      - cannot import name 'AttrsDescriptor' from 'triton.
      - cannot import name 'triton_key' from 'triton.
    cause: setup.version-mismatch
    title: the installed Triton is newer than this PyTorch can use
    fixes:
      - text: Let pip reinstall the Triton that this PyTorch requires. This command does not change PyTorch
        command: pip install torch
        unless: windows
      - text: "Install the triton-windows for your PyTorch: 3.2 for PyTorch 2.6, 3.3 for 2.7, and 3.4 for 2.8"
        when: windows
      - text: Or run without torch.compile
        command: export TORCHDYNAMO_DISABLE=1
    links:
      - https://github.com/woct0rdho/triton-windows/issues/97
      - https://github.com/deepbeepmeep/Wan2GP/issues/1263
    match: "ImportError: cannot import name 'AttrsDescriptor' from 'triton.compiler.compiler' (/env/site-packages/triton/compiler/compiler.py)"

  - text: cannot be accessed from Triton (cpu tensor?)
    cause: model.device
    title: a Triton kernel got a tensor that is not on the current GPU
    note: The tensor may be on another GPU. Triton always runs on the current one.
    fixes:
      - text: Select the tensor's GPU before the call, with torch.cuda.set_device(x.device), or show the job only one GPU with CUDA_VISIBLE_DEVICES
      - text: Keep the whole model on that GPU; device_map="auto" can put layers on other GPUs or on the CPU
    links:
      - https://github.com/jy-yuan/KIVI/issues/24
      - https://github.com/triton-lang/triton/issues/2441
    match: "ValueError: Pointer argument (at 3) cannot be accessed from Triton (cpu tensor?)"

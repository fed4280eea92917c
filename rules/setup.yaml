# An installation that cannot run the job: drivers, devices, libraries and Python packages.

causes:
  - id: setup.no-gpu
    blames_host: true
    title: the job cannot see a usable GPU
    fallout: no usable GPU was found
    what: The job asked for a GPU and the framework found none that it could use.
    why: >-
      The job was not given one (no --gres, no --gpus, an empty CUDA_VISIBLE_DEVICES), the driver is
      not loaded, the GPU is reserved by another process, or the framework is a CPU-only build.
    check: nvidia-smi, run in the same job or container, fails or lists no GPU
    retry: "no"
    fixes:
      - text: Ask Slurm for a GPU, on a GPU partition, with this line in the job script
        command: "#SBATCH --gres=gpu:1"
        when: slurm
      - text: "Request nvidia.com/gpu: 1 in the container's resources.limits"
        when: kubernetes
      - text: Install JAX with its GPU plugin; for CUDA 13 the extra is cuda13
        command: python -m pip install -U 'jax[cuda12]'
        when: jax
        unless: amd
      - text: Install TensorFlow with its GPU libraries
        command: python -m pip install 'tensorflow[and-cuda]'
        when: tensorflow+not-pytorch
        unless: [jax, amd, windows]
      - text: Add your user to the render and video groups, check HIP_VISIBLE_DEVICES, and in Docker pass --device /dev/kfd --device /dev/dri
        when: amd
      - text: Look for a fixed CUDA_VISIBLE_DEVICES or GPU id in the code, its config and its scripts, and set it to a GPU that exists. The first GPU is 0
        unless: amd
      - text: Check that the driver works, and that the framework is a CUDA build that fits it
        command: rerail doctor
        unless: amd
      - text: In Docker, start the container with --gpus all
        unless: [slurm, kubernetes, amd, windows]
    links:
      - https://docs.nvidia.com/cuda/cuda-programming-guide/05-appendices/environment-variables.html
    rules:
      - text:
          - PyTorch was compiled without CUDA support
          - PyTorch is not linked with support for cuda devices
          - Cannot initialize CUDA without ATen_cuda library
          - module 'torch._C' has no attribute '_cuda_
          - Torch not compiled with CUDA
        specificity: 5
        confidence: certain
        retry: "no"
        title: this PyTorch is a CPU-only build, and the job asked for a GPU
        fixes:
          - text: Uninstall torch, then install a CUDA build as pytorch.org/get-started/locally shows
            unless: macos
          - text: On a Mac, which has no CUDA, replace .cuda() and "cuda" with the device "mps"
            when: macos
          - text: To run without a GPU, replace .cuda() and "cuda" with a device that can be "cpu"
        match:
          - "AssertionError: Torch not compiled with CUDA enabled"
          - "AttributeError: module 'torch._C' has no attribute '_cuda_setDevice'"

      - text:
          - Found no NVIDIA driver on your system
          - couldn't communicate with the NVIDIA driver
          - "libcuda.so.1: cannot open shared object file"
          - NVML Shared Library Not Found
          - NVMLError_DriverNotLoaded
          - "nvml error: driver not loaded"
          - CUDA driver is a stub library
          - CUDA_ERROR_STUB_LIBRARY
        only: exception
        specificity: 5
        title: no NVIDIA driver is visible to the job
        fixes:
          - text: Ask Slurm for a GPU node, with this line in the job script
            command: "#SBATCH --gres=gpu:1"
            when: slurm
          - text: Remove the toolkit's stubs folder from LD_LIBRARY_PATH
            when: stub-driver
          - text: In Docker, start the container with --gpus all; a docker build has no GPU
            unless: [slurm, windows, stub-driver]
          - text: Install the NVIDIA driver, restart the machine, and check that nvidia-smi works. If there is no NVIDIA GPU, run on the CPU
            unless: [slurm, stub-driver]
        match:
          - "RuntimeError: Found no NVIDIA driver on your system. Please check that you have an NVIDIA GPU and installed a driver"

      - text: [No CUDA GPUs are available, No HIP GPUs are available, "ProcessGroupNCCL is only supported with GPUs"]
        specificity: 5
        confidence: certain
        match:
          - "RuntimeError: No CUDA GPUs are available"
          - "ValueError: ProcessGroupNCCL is only supported with GPUs, no GPUs found!"

      - text:
          - no CUDA-capable device is detected
          - no ROCm-capable device is detected
          - CUDA_ERROR_NO_DEVICE
          - cudaErrorNoDevice
          - hipErrorNoDevice
          - CUDA driver initialization failed
          - Unexpected error from cudaGetDeviceCount()
          - No supported gpu backend found
          - GPUs requested but none are available
          - "But your machine only has: []"
          - Accelerator` can not run on your system
          - Accelerator can not run on your system
          - Torch is not able to use GPU
          - Cannot access accelerator device when none is available
          - Failed to infer device type
          - 0 active drivers
          - Unable to initialize backend 'cuda'
          - Unable to initialize backend 'gpu'
          - no platforms that are instances of gpu are present
          - Unknown backend cuda
          - No visible GPU devices
          - GPU device not found
          - no GPU resources available
          - No GPU found
          - No GPUs found
          - CUDA is not available
          - CUDA not available
          - Cuda is not available
          - CUDA is unavailable
          - No GPU or 
          - with no GPU available
          - requires CUDA support
          - requires a CUDA GPU
          - Backend 'cuda' failed to initialize
          - No CUDA devices found
          - No NVIDIA GPU found
          - accelerator is not available
          - CUDA unavailable, invalid device
          - Invalid CUDA 'device=
          - cannot find any torch accelerator
          - only works on NVIDIA, AMD
          - can only be used on CUDA
          - Megatron requires CUDA
          - "mixed precision requires a GPU"
          - "Flash Attention 2 is not available on CPU"
          - "torch.cuda.is_available() should be True but is False"
        unless: 'is_available\(\): True|machine only has: \[\d|(?:TPU|XLA|HPU|MPS)Accelerator|MPS backend'
        only: exception
        specificity: 1
        match:
          - "lightning.fabric.utilities.exceptions.MisconfigurationException: No supported gpu backend found!"
          - "RuntimeError: cuda runtime error (100) : no CUDA-capable device is detected at THCGeneral.cpp:47"
        no_match:
          - "CUDA is not available, using the CPU"

      - text: AssertionError
        frames: '(?m)^\s*assert\s+\(?(?:torch\.)?cuda\.(?:is_available\(\)|device_count\(\) ?(?:> ?0|>= ?1))\)?\s*(?:,|$)'
        only: exception
        match:
          - |
            Traceback (most recent call last):
              File "train.py", line 5, in <module>
                assert torch.cuda.is_available()
            AssertionError

      - text: Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False
        specificity: 5
        title: a checkpoint holds GPU tensors, and the job cannot see a GPU
        keep_general: true
        fixes:
          - text: To run without a GPU, use torch.load(path, map_location="cpu")
        match:
          - "RuntimeError: Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False."

      - text:
          - busy or unavailable
          - CUDA_ERROR_DEVICE_UNAVAILABLE
          - cudaErrorDevicesUnavailable
          - exclusive-thread device already in use
          - MPS client failed to connect
          - MPS server is not ready
          - doesn't have valid Grid license
        regex: '(?i)cuda|\bhip|MPS'
        specificity: 5
        title: the GPU is busy or unavailable
        fixes:
          - text: See whether another process uses a GPU that is in exclusive mode
            command: nvidia-smi -q -d COMPUTE,PIDS
          - text: Make each rank call torch.cuda.set_device(local_rank) before any other CUDA call
        candidates:
          - id: hardware.gpu-lost
        match:
          - "RuntimeError: CUDA error: CUDA-capable device(s) is/are busy or unavailable"

      - text: [CUDA unknown error - this may be due to, "unknown error at "]
        regex: 'CUDA unknown error|unknown error at \S*THCGeneral'
        specificity: 5
        title: CUDA could not start on this machine
        fixes:
          - text: After a suspend or driver update, reload the module or restart the machine
            command: sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm
        candidates:
          - id: hardware.gpu-lost
        match:
          - "RuntimeError: CUDA unknown error - this may be due to an incorrectly set up environment"

      - text: [could not select device driver, "nvidia-container-cli: initialization error"]
        unless: version mismatch
        title: the container runtime cannot give GPUs to containers
        fixes:
          - text: Install the NVIDIA Container Toolkit on the host, and restart Docker
        match:
          - 'docker: Error response from daemon: could not select device driver "" with capabilities: [[gpu]].'

      - text: [couldn't communicate with the NVIDIA driver, "Failed to initialize NVML: Unknown Error"]
        role: symptom
        confidence: possible
        title: nvidia-smi cannot reach the driver
        match:
          - "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."

      # A script's own check, in its own words.
      - text: [CUDA, cuda, " GPU", " gpu"]
        regex: '(?i)^\w*(?:Error|Exception): .{0,80}?(?:\bno (?:\w+ )?(?:cuda|gpu)s?\b(?: devices?| support)?.{0,12}(?:available|found|detected|visible)|\b(?:cuda|gpu)s?(?: devices?)? (?:is |are )?(?:required|needed|not (?:available|found|detected)|unavailable)\b|\b(?:requires?|needs?) (?:an? |at least one )?(?:nvidia |cuda )?(?:gpu|cuda)(?: device)?(?:\.|,|$| to\b| for\b)|Could not run ''aten::empty[\w.]*'' with arguments from the ''CUDA'')'
        only: exception
        specificity: -3
        match:
          - "RuntimeError: this recipe needs a GPU."
        no_match:
          - "RuntimeError: the fused kernel requires CUDA 11.8"

  - id: setup.driver-mismatch
    blames_host: true
    title: the NVIDIA driver does not match the CUDA libraries
    what: The driver is older than the CUDA version that the job was built for, or its own parts differ in version.
    why: >-
      Python packages bring their own CUDA runtime but use the machine's driver: CUDA 11 needs driver 450,
      CUDA 12 needs 525 and CUDA 13 needs 580. After a driver upgrade, the old kernel module stays loaded
      until a restart. PyTorch may only warn, then act as if there were no GPU.
    check: The CUDA version in nvidia-smi's header is lower than torch.version.cuda, or nvidia-smi fails
    retry: "no"
    explains: [setup.no-gpu, dist.not-initialized, dist.network, cuda.library-error]
    fixes:
      - text: Install a build of the framework for the CUDA version that this command shows, or for an older one
        command: nvidia-smi | head -4
      - text: Or upgrade the NVIDIA driver. CUDA 10.2 needs driver 440 or later, 11 needs 450, 12 needs 525, and 13 needs 580
    links:
      - https://docs.nvidia.com/deploy/cuda-compatibility/minor-version-compatibility.html
    rules:
      - text:
          - NVIDIA driver on your system is too old
          - driver version is insufficient for CUDA runtime
          - cudaErrorInsufficientDriver
          - API call is not supported in the installed CUDA driver
          - "unsatisfied condition: cuda>="
        regex: 'too old \(found version (?<driver_cuda>\d+)|too old(?! \(found version \d)|(?i:insufficient)|installed CUDA driver|unsatisfied'
        specificity: 6
        title: the NVIDIA driver is too old for this build's CUDA version
        match:
          - "RuntimeError: The NVIDIA driver on your system is too old (found version 11040). Please update your GPU driver"
          - |
            /env/torch/cuda/__init__.py:138: UserWarning: CUDA initialization: The NVIDIA driver on your system is too old (found version 11040).
            RuntimeError: No CUDA GPUs are available

      - text:
          - Driver/library version mismatch
          - driver/library version mismatch
          - NVMLError_LibRmVersionMismatch
          - RM has detected an NVML/RM version mismatch
          - "NVRM: API mismatch"
          - unsupported display driver / cuda driver combination
          - CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
          - cudaErrorSystemDriverMismatch
          - forward compatibility was attempted on non supported HW
          - CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE
          - cudaErrorCompatNotSupportedOnDevice
          - does not match DSO version
        specificity: 6
        confidence: certain
        title: the loaded NVIDIA driver and its libraries are different versions
        fixes:
          - text: Restart the machine. The driver was probably upgraded while it was loaded
          - text: In a container, remove /usr/local/cuda/compat from the library path
        match:
          - "Failed to initialize NVML: Driver/library version mismatch"
          - "RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 804: forward compatibility was attempted on non supported HW"

      - text: [PTX was compiled with an unsupported toolchain, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, cudaErrorUnsupportedPtxVersion]
        specificity: 6
        title: a kernel was built with a newer CUDA than the driver supports
        match:
          - "RuntimeError: CUDA error: the provided PTX was compiled with an unsupported toolchain."

      - text: [device kernel image is invalid, CUDA_ERROR_INVALID_IMAGE, "is not implemented for CUDA below version", nvmlInit_v2_() INTERNAL ASSERT FAILED, "undefined symbol: nvml"]
        only: exception
        specificity: 6
        confidence: possible
        candidates:
          - id: setup.arch-mismatch
        match:
          - "RuntimeError: Triton Error [CUDA]: device kernel image is invalid"

  - id: setup.arch-mismatch
    title: this build has no kernels for this GPU
    what: The framework or an extension was not compiled for this GPU, or needs a feature that the GPU lacks.
    why: >-
      GPU code is compiled for a list of compute capabilities. A new GPU needs a recent build, and
      recent builds drop old GPUs. bfloat16, TF32 and FlashAttention 2 need capability 8.0, and FP8
      needs 8.9.
    check: torch.cuda.get_device_capability() is not covered by torch.cuda.get_arch_list()
    retry: "no"
    explains: [cuda.library-error]
    fixes:
      - text: Install builds of the framework and its extensions that support this GPU. This command compares the build with the GPU
        command: rerail doctor
      - text: Ask for a kind of GPU that fits, with sbatch's --constraint or --gres
        when: slurm
    links:
      - https://github.com/pytorch/pytorch/issues/31285
      - https://github.com/pytorch/pytorch/issues/150733
    rules:
      - text:
          - no kernel image is available
          - CUDA_ERROR_NO_BINARY_FOR_GPU
          - cudaErrorNoKernelImageForDevice
          - hipErrorNoBinaryForGpu
          - _STATUS_ARCH_MISMATCH
          - NOT_SUPPORTED_ARCH_MISMATCH
        specificity: 5
        confidence: certain
        fixes: &build-for-this-gpu
          - text: Install PyTorch 2.7 or later, built for CUDA 12.8 or later, as pytorch.org/get-started/locally shows. This Blackwell GPU needs it
            when: blackwell
          - text: Install a PyTorch build that supports this GPU, as pytorch.org/get-started/locally shows. An RTX 30 or A100 needs CUDA 11 or later, an H100 needs 11.8, and an RTX 50 needs 12.8. An old GPU needs an older PyTorch
            unless: [blackwell, amd]
          - text: If an extension failed, delete its build folder, and build it again with PyTorch's CUDA version and TORCH_CUDA_ARCH_LIST set to the GPU's capability
          - text: Install a ROCm build that supports this GPU. For an unsupported Radeon, set HSA_OVERRIDE_GFX_VERSION to 10.3.0 (RX 6000) or 11.0.0 (RX 7000)
            when: amd
          - text: Install a release of the framework and its GPU plugin that supports this GPU
            when: not-pytorch
        match:
          - "RuntimeError: CUDA error: no kernel image is available for execution on the device"

      - text:
          - invalid device function
          - CUDA_ERROR_INVALID_PTX
          - a PTX JIT compilation failed
          - invalid value for --gpu-architecture
          - is not defined for option 'gpu-name'
          - "requires .target sm_"
          - "for GPU arch : gfx"
          - "but was built for sm"
          - "CUDA error: named symbol not found"
          - no kernel found to launch
        specificity: 5
        fixes: *build-for-this-gpu
        match:
          - "RuntimeError: HIP error: invalid device function"
          - "RuntimeError: nvrtc: error: invalid value for --gpu-architecture (-arch)"

      - text:
          - is not compatible with the current PyTorch installation
          - PyTorch no longer supports this GPU
          - does not include kernels for this GPU
          - Minimum and Maximum cuda capability supported by this version
          - the CCs this version of PyTorch was built for
          - No supported GPU(s) detected to run this container
        role: warning
        fixes: *build-for-this-gpu
        match:
          - |
            NVIDIA RTX 6000 with CUDA capability sm_120 is not compatible with the current PyTorch installation.
            RuntimeError: cuDNN error: CUDNN_STATUS_EXECUTION_FAILED

      - text: [FlashAttention only supports Ampere, FlashAttention only supports Turing, "Expected is_sm8", "Expected is_sm9", "Expected is_sm75", requires A100/A800 or H100]
        specificity: 5
        confidence: certain
        title: this GPU is too old for FlashAttention
        fixes:
          - text: 'Use PyTorch''s own attention: from_pretrained(..., attn_implementation="sdpa")'
            when: [transformers]
          - text: Use torch.nn.functional.scaled_dot_product_attention, or an Ampere or newer GPU
            unless: [transformers]
        match:
          - "RuntimeError: FlashAttention only supports Ampere GPUs or newer."

      - text:
          - Bfloat16 is only supported on GPUs with compute capability
          - does not support bfloat16
          - Your setup doesn't support bf16
          - bf16 mixed precision requires
          - Type bf16 is not supported
          - bf16 is only supported on A100
        only: exception
        specificity: 5
        title: this GPU does not support bfloat16
        fixes:
          - text: Use --fp16 instead of --bf16, and drop --tf32
            when: [trainer]
          - text: Use --dtype half
            when: [vllm]
          - text: 'Use precision="16-mixed"'
            when: [lightning]
          - text: Turn bf16 off and use fp16 (float16) or float32, or use an Ampere or newer GPU
            unless: [trainer, vllm, lightning]
        candidates:
          - id: setup.no-gpu
        match:
          - "ValueError: Your setup doesn't support bf16/gpu."

      - text:
          - compute capability
          - CUDA capability
          - too old to be supported by the triton
          - not supported in this architecture
          - is not supported for the current GPU
          - (too old)
          - (too new)
          - fp8e4nv data type is not supported
          - only supported on H100
          - is not compatible with devices with SM
        any_case: true
        regex: '(?i)capability.{0,60}(?:or (?:higher|above|newer|greater|later)|>=|required|not supported|too (?:old|low))|(?:requires?|only support\w*|minimum|needs?|at least).{0,60}capability|too old|too new|not supported (?:in|for|on)|only supported on H100|devices with SM'
        only: exception
        specificity: 3
        title: this GPU lacks a feature that the job needs
        fixes:
          - text: Turn off the option that needs it (FP8, quantization, fused attention, torch.compile), or use another GPU
        match:
          - "RuntimeError: torch._scaled_mm is only supported on CUDA devices with compute capability >= 9.0 or 8.9"
        no_match:
          - "Created device /device:GPU:0 with 14000 MB memory, compute capability: 7.5"

      - text: tf32 requires Ampere
        specificity: 5
        only: exception
        title: this GPU does not support TF32
        fixes:
          - text: Turn TF32 off with --tf32 False, or tf32=False in TrainingArguments; such a GPU also needs fp16 instead of bf16
          - text: If the GPU is Ampere or newer, check that PyTorch is a CUDA build and sees it
            command: rerail doctor
        match: "ValueError: --tf32 requires Ampere or a newer GPU arch, cuda>=11 and torch>=1.7"

  - id: setup.bad-device-index
    title: the job asked for a GPU number that does not exist
    fallout: a GPU was missing
    what: The job selected a device index beyond the GPUs that it can see.
    why: >-
      Visible GPUs are always numbered from 0, whatever CUDA_VISIBLE_DEVICES lists. The usual
      mistakes are more ranks on a node than GPUs, a hard-coded index, the global rank instead of
      the local one, and a scheduler that shows each task only its own GPU.
    check: torch.cuda.device_count() in the job is less than or equal to the GPU number that it uses
    retry: "no"
    explains: [dist.network]
    fixes:
      - text: Do not start more ranks on a node than it has GPUs. With --nproc-per-node=gpu, torchrun counts them for you
        when: torchrun
      - text: Ask for a GPU for each rank with --gpus-per-node; with --gpus-per-task, every task's GPU is 0
        when: slurm
      - text: Change the GPU list in the code, its config or its flags (device_ids, gpus, cuda:1) to GPUs that exist. With one GPU, only 0 exists
        unless: [torchrun, slurm]
      - text: Select the GPU by LOCAL_RANK, not by RANK or a fixed number. Visible GPUs are numbered from 0, whatever CUDA_VISIBLE_DEVICES lists
      - text: Do not ask for more GPUs than the job can see
        command: python -c 'import torch; print(torch.cuda.device_count())'
    links:
      - https://docs.nvidia.com/cuda/cuda-programming-guide/05-appendices/environment-variables.html
    rules:
      - text: [invalid device ordinal, "CUDA_ERROR_INVALID_DEVICE:", "cudaErrorInvalidDevice:", Invalid device ordinal]
        specificity: 5
        confidence: certain
        match:
          - "RuntimeError: CUDA error: invalid device ordinal"

      - text:
          - Invalid device id
          - Invalid device argument
          - Invalid GPU Id
          - is not a valid GPU id
          - device >= 0 && device < num_gpus
          - "But your machine only has: ["
          - is not recognized, available devices are
          - is out of range. Please use a device index
          - but only
          - exceeds the total number of available GPUs
          - larger than the number of available GPUs
          - specified on host
          - max local gpu count
          - Invalid CUDA 'device=
          - local rank
        regex: 'Invalid device (?:id|argument)|valid GPU [Ii]d|device < num_gpus|only has: \[\d|available devices are|device index|but only \d+ (?:GPUs?|(?:CUDA )?devices?)|number of available GPUs|local gpu count|No slot ''\d+'' specified|is_available\(\): True|local rank \d+ is out of bounds'
        only: exception
        specificity: 4
        match:
          - "AssertionError: Invalid device id"
          - "lightning.fabric.utilities.exceptions.MisconfigurationException: You requested gpu: [0, 1] But your machine only has: [0]"
        no_match:
          - "ValueError: expected 4 columns but only 3 were found"

      - text: Attempting to deserialize object on CUDA device
        only: exception
        specificity: 5
        title: a checkpoint was saved from a GPU number that this job does not have
        fixes:
          - text: 'Load it with torch.load(path, map_location="cpu")'
        match:
          - "RuntimeError: Attempting to deserialize object on CUDA device 3 but torch.cuda.device_count() is 1."

      - text: "IndexError: tuple index out of range"
        frames: 'default_generators\[\w+\]'
        only: exception
        match:
          - |
            Traceback (most recent call last):
              File "/env/torch/cuda/random.py", line 109, in cb
                default_generator = torch.cuda.default_generators[idx]
            IndexError: tuple index out of range

  - id: setup.missing-library
    title: a shared library cannot be loaded
    fallout: a shared library could not be loaded
    what: The dynamic loader could not find or open a library that the job needs.
    why: >-
      The package was built for a CUDA version that is not installed (the number after .so says which), a
      system package is absent from the image, or the library's folder is not on the search path in the job.
    check: ldd on the importing .so file says "not found"
    retry: "no"
    explains: [cuda.library-error, host.native-crash]
    facts:
      - '(?<library>[\w.+-]+\.so[\d.]*): cannot open shared object'
    fixes:
      - text: Reinstall or rebuild the failing package for the CUDA version that you have. It was built for CUDA {cuda_major}, which is not installed
      - text: Or install the CUDA {cuda_major} toolkit version that has {library} (cudatoolkit in conda), and add its lib folder to LD_LIBRARY_PATH
      - text: Install the cuDNN release that has {library}, in this environment, and put its lib folder on LD_LIBRARY_PATH
        when: wants-cudnn
      - text: Put the environment's own libraries on the search path
        command: export LD_LIBRARY_PATH="$CONDA_PREFIX/lib:$LD_LIBRARY_PATH"
        when: conda+library
        unless: [cuda_major, wants-cudnn, windows]
      - text: Search for the library, and add its folder to LD_LIBRARY_PATH
        command: find $CONDA_PREFIX $VIRTUAL_ENV /usr /opt -name {library} 2>/dev/null
        unless: windows
      - text: Install the Visual C++ Redistributable, then reinstall the package in a clean environment
        when: windows
      - text: In the job script, load the module that provides the library
        when: [slurm, pbs, lsf]
      - text: Install the library, or reinstall the failing package in a build for your framework and CUDA versions
        unless: [cuda_major, wants-cudnn, windows]
    links:
      - https://man7.org/conf/lca2006/shared_libraries/slide10.html
      - https://github.com/bitsandbytes-foundation/bitsandbytes/issues/288
    rules:
      - text: cannot open shared object file
        regex: '\b(?:libGL|libEGL|libglib-2\.0|libgthread-2\.0|libSM|libXext|libXrender|libxcb)\.so'
        only: exception
        specificity: 3
        confidence: certain
        title: the graphics library {library} is not installed
        fixes:
          - text: On a server, use the OpenCV that needs no display
            command: python -m pip uninstall -y opencv-python && python -m pip install --force-reinstall --no-deps opencv-python-headless
          - text: Or install the system's libraries
            command: sudo apt-get install libgl1 libglib2.0-0 libsm6 libxext6
        match:
          - "ImportError: libGL.so.1: cannot open shared object file: No such file or directory"

      - text: cannot open shared object file
        only: exception
        specificity: 2
        title: the library {library|that it needs} cannot be found
        match:
          - "ImportError: libcudart.so.11.0: cannot open shared object file: No such file or directory"
        no_match:
          - "gpu1:70:70 [0] NCCL INFO NET/Plugin: libnccl-net.so: cannot open shared object file: No such file or directory"

      - text:
          - error while loading shared libraries
          - Could not load library libcu
          - Could not load library cudnn
          - Could not locate cudnn
          - Unable to load any of {libcudnn
          - Invalid handle. Cannot load symbol
          - Intel MKL FATAL ERROR
          - Intel oneMKL FATAL ERROR
        title: the library {library|that it needs} cannot be loaded
        match:
          - "python: error while loading shared libraries: libpython3.10.so.1.0: cannot open shared object file: No such file or directory"
          - "Unable to load any of {libcudnn_ops.so.9.1.0, libcudnn_ops.so.9, libcudnn_ops.so}"

      - text:
          - DLL load failed
          - "[WinError 126]"
          - "[WinError 1114]"
          - "[WinError 193]"
          - or one of its dependencies
          - Library not loaded
          - not found in the system path
          - "Could not find library "
          - "Unable to load EGL library"
          - "Unable to load OpenGL library"
          - "Could not find/load shared object file"
          - "Unable to find zbar shared library"
          - libcuda.so cannot found
          - failed to open libnvrtc
          - failed to open nvrtc
          - cannot load library
          - Could not load this library
          - cannot load MPI library
          - is not found or cannot be loaded
          - Failed to load the native TensorFlow runtime
          - Failed to load PyTorch C extensions
          - failed to map segment from shared object
          - cannot enable executable stack
          - invalid ELF header
          - ": file too short"
          - CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED
          - Unable to load cu
        only: exception
        specificity: 1
        match:
          - "OSError: [WinError 126] The specified module could not be found."
          - "ValueError: libcublas.so.*[0-9] not found in the system path ['/env']"

      - text: "cannot allocate memory in static TLS block"
        only: exception
        specificity: 1
        fixes:
          - text: Import the failing package first, or name the library from the message in LD_PRELOAD
        match:
          - "ImportError: libgomp.so.1: cannot allocate memory in static TLS block"

      - text: "Could not load libtorchcodec"
        only: exception
        specificity: 1
        fixes:
          - text: Install FFmpeg with its shared libraries, and the torchcodec release that is made for your PyTorch
        match:
          - "RuntimeError: Could not load libtorchcodec."

      - text: "libdevice not found"
        only: exception
        specificity: 1
        fixes:
          - text: Install the CUDA toolkit's nvcc, and set XLA_FLAGS=--xla_gpu_cuda_data_dir= to the folder that holds nvvm/libdevice
        match:
          - "tensorflow.python.framework.errors_impl.InternalError: libdevice not found at ./libdevice.10.bc"

      - text: [CUDA Setup failed despite GPU being available, "CUDA SETUP: Setup Failed", CUDA is required but not available for bitsandbytes, Configured CUDA binary not found, libbitsandbytes_cpu]
        only: exception
        specificity: 5
        title: bitsandbytes cannot load its CUDA library
        fixes:
          - text: Upgrade bitsandbytes, then read its own report
            command: python -m pip install -U bitsandbytes && python -m bitsandbytes
        candidates:
          - id: setup.no-gpu
        match:
          - "RuntimeError: CUDA Setup failed despite GPU being available. Please run the following command to get more information:"

      - text: cannot open shared object file
        regex: '\blib(?:c10|torch|caffe2)\w*\.so: cannot open'
        only: exception
        specificity: 3
        title: an extension cannot find PyTorch's library {library}
        fixes:
          - text: Install or build the extension again for the installed PyTorch and its CUDA version; delete its build folder first
          - text: Import torch before the extension, and check that PyTorch is a CUDA build
        match: "ImportError: libtorch_cuda_cu.so: cannot open shared object file: No such file or directory"

      - text: Could not locate zlibwapi.dll
        specificity: 3
        title: cuDNN needs zlibwapi.dll
        fixes:
          - text: Get the 64-bit zlibwapi.dll that NVIDIA's guide to cuDNN names, and put it in the CUDA toolkit's bin folder
        match: Could not locate zlibwapi.dll. Please make sure it is in your library path!

      - text: sndfile library not found
        only: exception
        specificity: 3
        title: the sound library libsndfile is not installed
        fixes:
          - text: Install libsndfile
            command: sudo apt-get install libsndfile1
          - text: Without root, upgrade soundfile, which now brings its own copy
            command: python -m pip install -U soundfile
        match: "OSError: sndfile library not found"

      - text: DNN library is not found
        only: exception
        specificity: 3
        title: TensorFlow cannot load a cuDNN that fits it
        fixes:
          - text: Install the versions of cuDNN and CUDA that this TensorFlow was built for, and put them on LD_LIBRARY_PATH; the log above shows which version it needs
          - text: Or install the TensorFlow release that fits the cuDNN that you have
        match: "tensorflow.python.framework.errors_impl.UnimplementedError: DNN library is not found."

      - text: DLL load failed
        specificity: 2
        unless: 'procedure could not|paging file'
        only: exception
        title: a compiled module cannot load a DLL that it needs
        fixes:
          - text: Reinstall or rebuild the failing package for your versions of Python, the framework and CUDA; do not mix conda's and pip's builds
          - text: Install the newest Microsoft Visual C++ Redistributable
          - text: If the package needs a CUDA toolkit and cuDNN, as TensorFlow does, install the versions that it was built for, and put their bin folders on PATH
        match: "ImportError: DLL load failed: The specified module could not be found."

      - text: cannot open shared object file
        regex: 'NotFoundError: (?:\S*/)?(?!lib)\w+\.so: cannot open'
        only: exception
        specificity: 3
        title: TensorFlow's custom operator {library} is not built
        fixes:
          - text: Compile it with the project's script or Makefile, after you set the paths of CUDA and TensorFlow in it
          - text: If the file exists, correct the path in tf.load_op_library()
        match: "tensorflow.python.framework.errors_impl.NotFoundError: /work/ops/sample_so.so: cannot open shared object file: No such file or directory"

      - text: Rebuild the library with Windows, GTK
        specificity: 3
        title: this OpenCV cannot open a window
        fixes:
          - text: On a machine with no display, take out cv2.imshow(), waitKey() and destroyAllWindows(), or save the picture with cv2.imwrite()
          - text: With a display, replace the headless build
            command: python -m pip uninstall -y opencv-python-headless && python -m pip install --force-reinstall --no-deps opencv-python
        match: "cv2.error: OpenCV(4.8.0) window.cpp:90: error: (-2:Unspecified error) The function is not implemented. Rebuild the library with Windows, GTK+ 2.x or Cocoa support."

  - id: setup.abi-mismatch
    title: compiled packages were built for different versions
    fallout: two libraries conflicted
    what: A compiled library was found, but it does not fit the PyTorch, CUDA, NumPy or C library beside it.
    why: >-
      Extensions such as flash-attn, xformers, apex and torchvision work only with the PyTorch that
      they were built with, so upgrading just one package breaks them. A system CUDA, cuDNN or NCCL
      on LD_LIBRARY_PATH can also be loaded instead of the packaged one.
    check: Importing the package alone fails, and works in a freshly made environment
    retry: "no"
    explains: [cuda.library-error, host.native-crash]
    facts:
      - '(?<library>[\w.+-]+\.so[\d.]*): undefined symbol'
      - 'undefined symbol: (?<symbol>\w+)'
    fixes:
      - text: Install the framework and its compiled extensions together, in a fresh environment
    links:
      - https://github.com/Dao-AILab/flash-attention/issues/1644
      - https://github.com/pytorch/pytorch/issues/119989
    rules:
      - text: "undefined symbol"
        regex: 'undefined symbol: _Z\w{0,8}?(?:3c10|2at|5torch|6caffe2)'
        only: exception
        specificity: 4
        confidence: certain
        title: "{library|an extension} was built for another version of PyTorch"
        fixes:
          - text: Build flash-attn for the installed PyTorch, which can take an hour. Or install the wheel from its release page for this PyTorch, CUDA and C++ ABI
            command: FLASH_ATTENTION_FORCE_BUILD=TRUE python -m pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation flash-attn
            when: flash-attn
          - text: Or remove flash-attn. Transformers then needs attn_implementation="sdpa"
            command: python -m pip uninstall flash-attn
            when: flash-attn
          - text: Install the {tied_package} release that is made for your PyTorch; pip chooses it when torch is pinned
            command: python -m pip install -U {tied_package} "torch==$(python -c 'import torch; print(torch.__version__)')"
          - text: Delete any build folder, and rebuild {extension_package|the package that has this file} against the installed PyTorch, with pip's --no-build-isolation and --no-cache-dir
            unless: [flash-attn, tied_package]
          - text: Or go back to the PyTorch that it was built for
            unless: flash-attn
        match:
          - "ImportError: /env/fused_cuda.so: undefined symbol: _ZN3c104cuda9SetDeviceEi"

      - text: [undefined symbol, not defined in file, Symbol not found, "[WinError 127]", The specified procedure could not be found]
        only: exception
        specificity: 3
        title: "{library|a library} needs a symbol that the loaded libraries lack"
        fixes:
          - text: Go back to an older MKL, because 2024.1 and later do not have this symbol
            command: conda install 'mkl<2024.1'
            when: old-mkl-symbol
          - text: Keep other copies of CUDA, cuDNN and NCCL out of the search path
            command: unset LD_LIBRARY_PATH
            unless: [windows, old-mkl-symbol]
          - text: Reinstall the package together with the libraries that it requires, from one source; do not mix conda's and pip's builds
            unless: old-mkl-symbol
        match:
          - "ImportError: /env/torch/lib/libtorch_cuda.so: undefined symbol: ncclCommRegister"
        no_match:
          - "gpu1:70:70 [0] NCCL INFO NET/Plugin: libnccl-net.so: undefined symbol: ncclNetPlugin_v8"

      - text: ["symbol lookup error: ", ": relocation error: ", Could not load library libcu, Could not load symbol cu, Loaded runtime CuDNN library]
        regex: 'undefined symbol|not defined in file|compiled with'
        specificity: 3
        title: libraries from different CUDA or system versions were loaded together
        fixes:
          - text: Keep other copies of CUDA, cuDNN and NCCL out of the search path
            command: unset LD_LIBRARY_PATH
          - text: Install the cuDNN release that the framework was built with, in this environment
        match:
          - "Could not load library libcudnn_cnn_train.so.8. Error: /opt/cuda/libcudnn_cnn_train.so.8: undefined symbol: _ZN5cudnn3cnn4initEv"

      - text: [GLIBCXX_3.4, CXXABI_1.3.]
        regex: '(?<needed>(?:GLIBCXX|CXXABI)_[\d.]+)\W{0,2} not found'
        specificity: 4
        confidence: certain
        title: the loaded libstdc++ is too old, and lacks {needed}
        fixes:
          - text: Install a newer libstdc++ in the environment, and put it first on the search path
            command: conda install -c conda-forge libstdcxx-ng && export LD_LIBRARY_PATH="$CONDA_PREFIX/lib:$LD_LIBRARY_PATH"
            when: conda
          - text: Put a newer compiler's libstdc++ first on LD_LIBRARY_PATH
        match:
          - "ImportError: /lib64/libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by /env/_core.so)"

      - text: ["version `GLIBC_", "version 'GLIBC_", version GLIBC_]
        regex: '(?<needed>GLIBC_[\d.]+)\W{0,2} not found'
        specificity: 4
        confidence: certain
        title: this system's C library is too old, and lacks {needed}
        fixes:
          - text: Build the package from source here, use an older release of it, or run in a newer container
        match:
          - "ImportError: /lib64/libc.so.6: version `GLIBC_2.32' not found (required by /env/attn.so)"

      - text:
          - may indicate binary incompatibility
          - numpy.core.multiarray failed to import
          - numpy._core.multiarray failed to import
          - numpy.core.umath failed to import
          - _ARRAY_API not found
          - compiled using NumPy 1.x cannot be run in
          - module compiled against API version
          - module compiled against ABI version
          - Numpy is not available
        only: exception
        specificity: 4
        title: a package was compiled for another version of NumPy
        fixes:
          - text: Go back to NumPy 1, which the package was probably built for
            command: python -m pip install 'numpy<2'
            unless: numpy-too-old
          - text: Upgrade NumPy, because the package needs a newer one
            command: python -m pip install -U numpy
            when: numpy-too-old
          - text: Or reinstall the package that fails to import, in a release for the installed NumPy
        match:
          - "ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88 from PyObject"
        no_match:
          - "<frozen importlib._bootstrap>:219: RuntimeWarning: numpy.ufunc size changed, may indicate binary incompatibility."

      - text:
          - "operator torchvision::"
          - "No such operator torchvision::"
          - Couldn't load custom C++ ops
          - were compiled with different CUDA
          - partially initialized module 'torchvision' has no attribute 'extension'
          - "Could not run 'torchvision::"
        only: exception
        specificity: 5
        title: torchvision or torchaudio was built for another PyTorch
        fixes:
          - text: Install the torchvision that is made for your PyTorch, from the same source. Do the same for torchaudio
            command: python -m pip install -U torchvision "torch==$(python -c 'import torch; print(torch.__version__)')"
          - text: If one is a CPU build or for another CUDA, uninstall both, and install them in one command as pytorch.org/get-started/locally shows
        match:
          - "RuntimeError: operator torchvision::nms does not exist"

      - text:
          - JAX was built against
          - PJRT API version
          - xFormers wasn't build with CUDA support
          - "'_OpNamespace' "
          - Not compiled with GPU support
          - "is already registered!"
          - Not compiled with CUDA support
          - is not compiled with GPU support
          - "implementation for device cuda"
          - does not define module export function
          - "Python version mismatch: module was compiled"
          - "' not found (required by"
        only: exception
        specificity: 2
        fixes:
          - text: Upgrade jax, jaxlib and the GPU plugin together, and run with LD_LIBRARY_PATH unset
            when: [jax, not-pytorch]
          - text: Rebuild or reinstall the extension for this PyTorch and CUDA, where the GPU and nvcc are visible
        match:
          - "RuntimeError: Not compiled with GPU support"

      - text:
          - "cuDNN version incompatibility"
          - "cuDNN version mismatch"
          - "_SUBLIBRARY_VERSION_MISMATCH"
          - "CUDNN_STATUS_VERSION_MISMATCH"
        only: exception
        specificity: 2
        fixes:
          - text: Use the cuDNN that came with the framework, not the system's
            command: unset LD_LIBRARY_PATH
            unless: windows
          - text: Remove any second cuDNN from the environment, and reinstall the framework
        match:
          - "RuntimeError: cuDNN version incompatibility: PyTorch was compiled against (9, 1, 0) but found runtime version (8, 9, 2)."

      - text: MKL_THREADING_LAYER=INTEL is incompatible
        role: vague
        title: two OpenMP runtimes were loaded into one process
        fixes:
          - text: Make MKL use GNU's runtime
            command: export MKL_THREADING_LAYER=GNU
          - text: Or import numpy before torch
        match:
          - "Error: mkl-service + Intel(R) MKL: MKL_THREADING_LAYER=INTEL is incompatible with libgomp.so.1 library."

      - text: "OMP: Error #15"
        role: vague
        title: two OpenMP runtimes were loaded into one process
        fixes:
          - text: Reinstall NumPy and PyTorch from the same source, both with pip or both with conda, so that the environment has one copy of the library
          - text: For a quick trial only, set KMP_DUPLICATE_LIB_OK=TRUE; Intel warns that it can crash or give wrong results
        match:
          - "OMP: Error #15: Initializing libiomp5md.dll, but found libiomp5md.dll already initialized."

      - text: HorovodVersionMismatchError
        only: exception
        confidence: certain
        title: Horovod was built against another version of the framework
        fixes:
          - text: Build Horovod again for the installed framework
            command: python -m pip install --force-reinstall --no-deps --no-cache-dir horovod
        match:
          - "horovod.common.exceptions.HorovodVersionMismatchError: Framework pytorch installed with version 2.0.1 but found version 2.2.0."

      - text: "undefined symbol: _Z"
        regex: 'undefined symbol: _Z\w{1,4}?(?:10tensorflow|3tsl)'
        specificity: 4
        only: exception
        title: the custom operator was built for another TensorFlow, or with other flags
        fixes:
          - text: Build the operator again with the installed TensorFlow's own flags, which set _GLIBCXX_USE_CXX11_ABI and link tensorflow_framework. This prints the flags
            command: python -c 'import tensorflow as tf; print(*tf.sysconfig.get_compile_flags(), *tf.sysconfig.get_link_flags())'
          - text: If it is part of an add-on, such as tensorflow-text, install the add-on's release for your TensorFlow
        match: "tensorflow.python.framework.errors_impl.NotFoundError: ops.so: undefined symbol: _ZN10tensorflow8OpKernelD2Ev"

      - text: Unable to convert function return value to a Python type
        regex: '\(\) -> handle'
        only: exception
        specificity: 3
        title: TensorFlow was built for another version of NumPy
        fixes:
          - text: If you have NumPy 2, go back to NumPy 1. If your NumPy is older than 1.23, upgrade it
            command: python -m pip install 'numpy>=1.23,<2'
        match: "TypeError: Unable to convert function return value to a Python type! The signature was () -> handle"

  - id: setup.missing-module
    title: a Python package is not installed
    fallout: a module or command was not found
    what: The job imported a module that its interpreter cannot find.
    why: >-
      The package is not installed, the job runs a different Python than your shell (batch jobs do
      not activate environments), or your own code is not on the module path.
    check: The import fails with the job's own interpreter, from the job's working directory
    retry: "no"
    facts:
      - 'No module named ''?(?<module>\w[\w.]*\w)'
    fixes:
      - text: Install the package that provides cv2
        command: python -m pip install opencv-python-headless
        when: lacks-cv2
      - text: Install the package that provides sklearn
        command: python -m pip install scikit-learn
        when: lacks-sklearn
      - text: Install the package that provides skimage
        command: python -m pip install scikit-image
        when: lacks-skimage
      - text: Install the package that provides yaml
        command: python -m pip install pyyaml
        when: lacks-yaml
      - text: Install the package that provides PIL
        command: python -m pip install pillow
        when: lacks-PIL
      - text: Install the package that provides bs4
        command: python -m pip install beautifulsoup4
        when: lacks-bs4
      - text: Install the package that provides dotenv
        command: python -m pip install python-dotenv
        when: lacks-dotenv
      - text: Install the package that provides hydra
        command: python -m pip install hydra-core
        when: lacks-hydra
      - text: Install the package that provides google.protobuf
        command: python -m pip install protobuf
        when: lacks-google-protobuf
      - text: Install the package that provides pkg_resources
        command: python -m pip install 'setuptools<81'
        when: lacks-pkg_resources
      - text: Install the package that provides open_clip
        command: python -m pip install open-clip-torch
        when: lacks-open_clip
      - text: Install the package that provides pynvml
        command: python -m pip install nvidia-ml-py
        when: lacks-pynvml
      - text: Install the package that provides git
        command: python -m pip install gitpython
        when: lacks-git
      - text: Install the package that provides faiss
        command: python -m pip install faiss-cpu
        when: lacks-faiss
      - text: Install the package that provides dateutil
        command: python -m pip install python-dateutil
        when: lacks-dateutil
      - text: Install the package that provides mpl_toolkits
        command: python -m pip install matplotlib
        when: lacks-mpl_toolkits
      - text: Install the package that provides past
        command: python -m pip install future
        when: lacks-past
      - text: Install the package that provides clip
        command: python -m pip install git+https://github.com/openai/CLIP.git
        when: lacks-clip
      - text: Install the package that provides taming
        command: python -m pip install -e 'git+https://github.com/CompVis/taming-transformers.git@master#egg=taming-transformers'
        when: lacks-taming
      - text: Install the package that provides Cython
        command: python -m pip install cython
        when: lacks-Cython
      - text: Install the package that provides attr
        command: python -m pip install attrs
        when: lacks-attr
      - text: Install the package that provides absl
        command: python -m pip install absl-py
        when: lacks-absl
      - text: Install the package that provides detectron2
        command: python -m pip install --no-build-isolation git+https://github.com/facebookresearch/detectron2.git
        when: lacks-detectron2
      - text: Install the package that provides mmseg
        command: python -m pip install mmsegmentation
        when: lacks-mmseg
      - text: Install the package that provides pywt
        command: python -m pip install PyWavelets
        when: lacks-pywt
      - text: Put TensorFlow's models/research and models/research/slim folders on PYTHONPATH, if the job uses them
        when: lacks-slim
      - text: Install flash-attn, after PyTorch; or load the model with attn_implementation="sdpa"
        command: python -m pip install flash-attn --no-build-isolation
        when: lacks-flash_attn
      - text: Build NVIDIA's Apex from its own repository, or turn off the option that needs it; pip's apex is another project
        when: lacks-apex
      - text: Install the package in the job's environment
        command: python -m pip install {package}
      - text: If {module} is part of your project, run from the project's root, or put that folder on the module path
        command: export PYTHONPATH="$PWD:$PYTHONPATH"
        unless: [package, known-module]
      - text: If it is a library, install it. The package's name may differ from {module}, so check its documentation
        unless: [package, known-module]
      - text: Activate the environment in the job's script, before {program} runs
      - text: If it is installed already, the job runs a different Python. Activate the environment in the job's script. This prints the Python in use
        command: python -c 'import sys; print(sys.executable)'
        unless: program
    links:
      - https://github.com/python/cpython/blob/main/Doc/tutorial/venv.rst
    rules:
      - text: No module named
        only: exception
        specificity: 1
        title: the Python module {module|that it imports} is not installed
        match:
          - "ModuleNotFoundError: No module named 'einops'"
        no_match:
          - "No module named 'apex', using the slower layer norm"

      - text: [": No module named ", Error while finding module specification]
        regex: '^\S*python[\w.]*: (?:No module named|Error while finding)'
        title: the Python module {module|that it runs} is not installed
        match:
          - "/usr/bin/python3: No module named accelerate"

      - text: [install, Missing requirements, not found in your environment, No package metadata was found, PackageNotFoundError, DistributionNotFound, Missing optional dependency, "Cannot find a working triton", "make sure you have ", "use the NLTK Downloader", is required, not available, requires]
        any_case: true
        regex: '^[\w.]*(?:ImportError|ModuleNotFoundError)\b.*(?:[Ii]nstall|not found in your env|is required|not available|optional dependency|require)|working triton|make sure you have \S+ installed|NLTK Downloader|No package metadata was found|PackageNotFoundError|DistributionNotFound|^[\w.]*(?:Error|Exception): .{0,120}?(?:(?:is not|isn''t|to be|not being|must be|n''t been) installed|(?:[Pp]lease|need to|must) (?:pip )?install\b|requires? .{0,40}\binstalled)'
        unless: 'cannot import name|(?i:driver|nvcc|cuda toolkit|compiler)'
        only: exception
        specificity: -1
        title: an optional package that the job needs is not installed
        fixes:
          - text: Install the package in the job's environment
            command: python -m pip install {package}
          - text: Install the package that the message names; in a notebook, restart the kernel afterwards
            unless: package
        match:
          - "ImportError: LlamaTokenizer requires the SentencePiece library but it was not found in your environment."
          - "importlib.metadata.PackageNotFoundError: No package metadata was found for bitsandbytes"
          - "RuntimeError: TensorBoardCallback requires tensorboard to be installed."
        no_match:
          - "ValueError: a label column is required"

      - text: [": command not found", ": not found", "error: execve(): "]
        regex: '(?<!\S)(?<program>python[\d.]*|torchrun|accelerate|deepspeed|colossalai|fairseq-train|llamafactory-cli|vllm): (?:command not found|not found|No such file)'
        role: vague
        title: the command {program} is not on the job's PATH
        match:
          - "job.sh: line 7: torchrun: command not found"
        no_match:
          - "job.sh: line 2: module: command not found"

      - text: No module named
        regex: 'No module named ''_(?:lzma|bz2|sqlite3|ctypes|ssl)'''
        only: exception
        specificity: 3
        title: Python was built without its {module} module
        fixes:
          - text: Install the system's headers, and then build or install this Python again
            command: sudo apt-get install liblzma-dev libbz2-dev libsqlite3-dev libffi-dev libssl-dev
          - text: Or use a Python from conda or uv, which has the module
        match: "ModuleNotFoundError: No module named '_lzma'"

      - text:
          - is not a package
          - No module named '
          - cannot import name
        regex: '(?|; ''(?<own_module>[\w.]+)'' is not a package|No module named ''(?<own_module>utils?|models?|datasets?(?!\.(?:tasks|utils|arrow\w*|features|load|table|formatting)\b)|data|tools|lib|src|configs?|scripts)\.|from ''(?<own_module>utils?|models?|tools|config)'' \((?:unknown location|[^)]*-packages))'
        only: exception
        specificity: 3
        title: Python found another module named {own_module}, or none, instead of the project's
        fixes:
          - text: Run from the project's root, and put that folder first on the module path
            command: export PYTHONPATH="$PWD:$PYTHONPATH"
          - text: Put an empty __init__.py in the project's {own_module} folder. Without it, Python prefers an installed package with that name
          - text: If another file or an installed package is also named {own_module}, rename one of them, or uninstall the package
        match:
          - "ModuleNotFoundError: No module named 'helpers.io'; 'helpers' is not a package"
          - "ModuleNotFoundError: No module named 'datasets.shapes'"
          - "ImportError: cannot import name 'draw' from 'utils' (/env/site-packages/utils/__init__.py)"
        no_match: "ModuleNotFoundError: No module named 'datasets'"

      - text:
          - attempted relative import
          - Attempted relative import
        only: exception
        specificity: 3
        title: a file of a package was run as a script
        fixes:
          - text: Run it as a module from the folder above the package, as in python -m package.train, with no .py
          - text: Or make the import absolute, with no leading dot, and put the project's root on PYTHONPATH
        match: "ImportError: attempted relative import with no known parent package"

      - text: use the NLTK Downloader
        regex: 'Resource ''?(?<resource>\w+)''? not found'
        only: exception
        specificity: 3
        title: NLTK's data {resource} is not downloaded
        fixes:
          - text: Download the data
            command: python -m nltk.downloader {resource}
          - text: On a machine with no network, copy the nltk_data folder to it, and set NLTK_DATA to that folder
        match: "LookupError: Resource punkt_tab not found. Please use the NLTK Downloader to obtain the resource:"

      - text: TensorBoard logging requires TensorBoard
        only: exception
        specificity: 3
        title: TensorBoard is missing or too old
        fixes:
          - text: Install or upgrade TensorBoard
            command: python -m pip install -U tensorboard
        match: "ImportError: TensorBoard logging requires TensorBoard version 1.15 or above"

      - text: is not defined
        regex: 'name \W{1,3}(?<name>Peft(?:Model\w*|Config)|LoraConfig|get_peft_model|prepare_model_for_kbit_training)\W{1,3} is not defined'
        confidence: possible
        only: exception
        specificity: 3
        title: "{name} was not imported"
        fixes:
          - text: Install or upgrade peft, and start Python again. Some libraries import {name} only if peft is installed
            command: python -m pip install -U peft
          - text: In your own code, import {name} from peft
        match: "NameError: name 'PeftConfig' is not defined"

      - text: is not defined
        regex: 'name ''(?<name>init_empty_weights|PartialState|dispatch_model)'' is not defined'
        confidence: possible
        only: exception
        specificity: 3
        title: "{name} was not imported"
        fixes:
          - text: Install or upgrade accelerate, and start Python again. Some libraries import {name} only if a recent accelerate is installed
            command: python -m pip install -U accelerate
          - text: In your own code, import {name} from accelerate
        match: "NameError: name 'init_empty_weights' is not defined"

      - text: _pb2
        regex: 'cannot import name ''?\w+_pb2\b|No module named ''[\w.]+_pb2'''
        unless: 'google\.|tensorflow|tensorboard|wandb|sentencepiece|onnx|opentelemetry'
        only: exception
        specificity: 3
        title: the project's protobuf files were not compiled
        fixes:
          - text: Compile its .proto files with protoc --python_out=. from the folder that its install guide names; for TensorFlow's object_detection that is models/research
          - text: Then install the project again, or put that folder on PYTHONPATH
        match: "ImportError: cannot import name 'anchor_pb2' from 'object_detection.protos'"

      - text: No module named 'triton'
        only: exception
        specificity: 3
        title: Triton is not installed
        fixes:
          - text: On Linux, install Triton
            command: python -m pip install triton
            unless: windows
          - text: On Windows, install the triton-windows that matches your PyTorch. The package triton is only for Linux
            command: python -m pip install triton-windows
        match: "ModuleNotFoundError: No module named 'triton'"

      - text:
          - Namespace ALE not found
          - ROM is missing for
          - Unable to find the game
        only: exception
        specificity: 3
        title: the Atari games are not installed
        fixes:
          - text: With Gymnasium, install ale-py, and import ale_py before gym.make()
            command: python -m pip install ale-py
          - text: With Gym, install the extras gym[atari,accept-rom-license]. The second extra accepts the games' license
          - text: With atari-py, give the folder of your ROM files to python -m atari_py.import_roms
        match: "gymnasium.error.NamespaceNotFound: Namespace ALE not found."

      - text: envs.box2d' has no attribute
        only: exception
        specificity: 3
        title: Box2D is not installed
        fixes:
          - text: Install SWIG, and then Box2D
            command: python -m pip install swig && python -m pip install box2d-py
        match: "AttributeError: module 'gym.envs.box2d' has no attribute 'LunarLander'"

  - id: setup.version-mismatch
    title: Python packages are at versions that do not work together
    fallout: an import failed
    what: Code used a name or argument that the installed version of a library does not have, or a library refused the version of another library.
    why: >-
      Libraries rename and remove things, and pip installs the newest release unless you pin a
      version. So code that was written for one release runs with an older or newer one.
    check: The name exists in the library version that the project's requirements give
    retry: "no"
    fixes:
      - text: Go back to an older release of {top_package|the library}. Use the one in the project's requirements, or the one that was newest when the code was written
        unless: [standard-library, asks-for-version]
      - text: If the code is newer than the installed {top_package|library}, upgrade that instead
        unless: [standard-library, asks-for-version]
      - text: Install the version that the message asks for; in a notebook, restart the kernel afterwards
        when: asks-for-version
      - text: Use the version of Python that the project asks for, because {top_package} is part of Python
        when: standard-library
      - text: If the traceback ends in another library, upgrade that library, because it makes the call
        unless: asks-for-version
    links:
      - https://man.archlinux.org/man/pip-check.1.en
    rules:
      - text: cannot import name
        regex: 'cannot import name ''?(?<name>\w+)''? from ''(?<module>[\w.]+)''(?: \((?:unknown location|[^)]*(?:-packages|[/\\][Ll]ib[/\\])[^)]*)\)?|(?! \())'
        only: exception
        specificity: 2
        title: the installed {module} has no {name}
        match:
          - "ImportError: cannot import name 'cached_download' from 'huggingface_hub' (/env/site-packages/huggingface_hub/__init__.py)"
        no_match:
          - "ImportError: cannot import name 'Net' from partially initialized module 'models' (most likely due to a circular import)"

      - text: cannot import name
        unless: circular import
        only: exception
        role: vague
        confidence: possible
        title: a module lacks a name that the job imports
        fixes:
          - text: If the module is the project's own, check that it defines the name, and update the project's code; the name may have been moved
          - text: If a file or folder of yours has a library's name, rename it, since Python imports it instead of the library
          - text: If the module is a library, go back to the older release that the project's requirements give
        candidates:
          - id: python.exception
            check: The module is your own, and the name is misspelt or was moved
        match:
          - "ImportError: cannot import name 'build_model' from 'models' (/work/models/__init__.py)"

      - text: No module named
        regex: 'No module named ''(?<module>(?:torch|torchvision|torchaudio|torchtext|transformers|diffusers|accelerate|huggingface_hub|peft|trl|pytorch_lightning|lightning|numpy|scipy|sklearn|pandas|keras|tensorflow|jax|timm|triton|deepspeed|pydantic|vllm|sglang|ray|flax|megatron\.core|transformer_engine)\.[\w.]+)''(?!; )'
        unless: '\._C''|_multiarray_umath|_op'''
        only: exception
        specificity: 2
        title: the installed version of the package has no {module}
        candidates:
          - id: setup.missing-module
            check: The package's installation is incomplete, and reinstalling the same version fixes it
        match:
          - "ModuleNotFoundError: No module named 'torch._six'"
        no_match:
          - "ModuleNotFoundError: No module named 'torch'"

      - text: has no attribute
        regex: 'module ''?(?<module>(?:torch\w*|numpy|scipy|pandas|sklearn|PIL|cv2|matplotlib|transformers|diffusers|accelerate|datasets|huggingface_hub|peft|trl|tokenizers|safetensors|\w*lightning|deepspeed|bitsandbytes|triton|xformers|tensorflow\w*|tensorboard|keras|jax\w*|flax|optax|ml_dtypes|timm|ray|vllm|sglang|transformer_engine|orbax|wandb|gym\w*|pyarrow|google\.protobuf|pydantic|distutils|setuptools|pkgutil|importlib|collections|inspect|typing\w*|functools|asyncio|lib)(?:\.[\w.]+)?)''? has no attribute ''?(?<name>\w+)'
        unless: partially initialized
        only: exception
        title: the installed {module} has no {name}
        candidates:
          - id: python.exception
            check: The name is misspelt, or a file of yours has the library's name
        match:
          - "AttributeError: module 'numpy' has no attribute 'float'."
        no_match:
          - "AttributeError: module 'helpers' has no attribute 'load'"

      - text: unexpected keyword argument
        regex: '(?:\b(?:\w*TrainingArguments|\w*Trainer|(?:SFT|DPO|GRPO|PPO|Lora|ORPO|KTO|Reward)Config|Accelerator|ModelCheckpoint|ReduceLROnPlateau|DataLoader|AdamW?)\.\w+|\b(?:hf_hub_download|snapshot_download|load|autocast|init_process_group|scaled_dot_product_attention))\(\) got an unexpected keyword argument ''(?<name>\w+)'
        only: exception
        specificity: 1
        title: the installed library and the code disagree about the argument {name}
        match:
          - "TypeError: TrainingArguments.__init__() got an unexpected keyword argument 'evaluation_strategy'"

      - text: unexpected keyword argument
        regex: 'keyword argument ''(?<name>num_items_in_batch|evaluation_strategy|eval_strategy|dispatch_batches|use_seedable_sampler|keep_torch_compile|processing_class|use_auth_token|load_in_[48]bit|attn_implementation|cache_position|position_embeddings|padding_side|weights_only|enable_gqa|use_reentrant|persistent_workers|gpus|distributed_backend|auto_select_gpus|weights_summary|progress_bar_refresh_rate|checkpoint_callback|compute_on_step|proxies|capturable|antialias|label_smoothing|keep_dims)'''
        only: exception
        specificity: 1
        title: the installed library and the code disagree about the argument {name}
        match:
          - "TypeError: compute_loss() got an unexpected keyword argument 'num_items_in_batch'"
        no_match:
          - "TypeError: build() got an unexpected keyword argument 'depth'"

      # The call is made inside an installed package, so it is not the user's own slip.
      - text: unexpected keyword argument
        regex: 'keyword argument ''(?<name>\w+)'''
        unless: 'forward\(\)|__init__\(\)'
        frames: '-packages[/\\](?!hydra|fire|click|typer)[^\n]* in \S+(?:\n(?![^\n]*\.py in )[^\n]*)*\z'
        only: exception
        confidence: possible
        title: a library passed the argument {name} to code that does not take it
        candidates:
          - id: python.exception
            check: The argument comes from your own code or configuration
        match:
          - |
            Traceback (most recent call last):
              File "/env/site-packages/adapters/save.py", line 40, in save
                writer.flush(shard_size=size)
            TypeError: flush() got an unexpected keyword argument 'shard_size'

      # One installed package calls another wrongly while it is being imported.
      - text: ["required positional argument", "positional arguments but", "unexpected keyword argument"]
        frames: '(?m)^\s*(?:from|import) [^\n]*\n[^\n]*-packages[/\\][^\n]* in <module>$(?:\n(?:[^\n]*-packages[/\\][^\n]*|(?![^\n]*\.py in )[^\n]*))*\z'
        only: exception
        specificity: 1
        title: two installed packages disagree, and one cannot be imported
        match:
          - |
            Traceback (most recent call last):
              File "train.py", line 3, in <module>
                import plots
              File "/env/site-packages/plots/__init__.py", line 8, in <module>
                style = read_style()
              File "/env/site-packages/plots/style.py", line 20, in read_style
                return parser.read(text)
            TypeError: read() missing 1 required positional argument: 'dialect'
        no_match:
          - |
            Traceback (most recent call last):
              File "/env/site-packages/runner/__main__.py", line 8, in <module>
                main()
              File "/env/site-packages/runner/cli.py", line 20, in main
                return build(**settings)
            TypeError: build() missing 1 required positional argument: 'depth'

      - text: has no attribute
        regex: '''(?:\w+Cache|Accelerator|AcceleratorState|\w*TrainingArguments|GenerationConfig|FreeTypeFont|ImageDraw|ZipImporter|FigureCanvas\w+)'' object has no attribute|''DataFrame'' object has no attribute ''(?:append|ix|as_matrix|iteritems)''|Tokenizer(?:Fast)?'' object has no attribute ''(?:apply_chat_template|sp_model|max_len)''|type object ''Trainer'' has no attribute'
        only: exception
        confidence: possible
        candidates:
          - id: python.exception
            check: The attribute is misspelt
        match:
          - "AttributeError: 'DynamicCache' object has no attribute 'get_max_length'"

      - text:
          - is required for a normal functioning of this module
          - VersionConflict
          - Descriptors cannot not be created directly
          - Descriptors cannot be created directly
          - Detected incompatible Protobuf
          - Detected mismatched Protobuf
          - but Transformers does not recognize this architecture
          - does not exist or is not currently imported
          - "`rope_scaling` must be a dictionary with"
          - did not match any variant of untagged enum
          - is used but incompatible
          - is not yet supported in Transformers
          - are not supported for now. Supported architectures
          - Dataset scripts are no longer supported
          - can only be an entire path component
          - cached in a LocalFileSystem is not supported
          - was removed in
          - has been removed in
          - has been moved to
          - please update
          - upgrade
          - version
          - "requires "
        any_case: true
        regex: 'normal functioning|VersionConflict|Descriptors cannot|Protobuf|not recognize this architecture|Supported architectures|not currently imported|`rope_scaling`|untagged enum (?:Model|PyPreTok|PyNormal)|used but incompatible|Keras 3|Dataset scripts|entire path component|LocalFileSystem|(?:was|has been) removed in (?:the )?(?:[A-Za-z]+ )?v?\d|PydanticImportError|upgrade \w+ to at least|[Pp]lease upgrade|[Uu]pgrade to \w+ ?[>v\d]|requires? (?:a |the )?(?:newer|latest|more recent|minimum) version|requires? `?[A-Za-z][\w-]+`? ?(?:version )?(?:>=?|==|<=?) ?v?\d+\.\d|version.{0,60}(?:is required|or (?:newer|later|higher)|incompatible with version)|incompatible version|incompatible with \w+ version|^\w+: Version mismatch|(?:version|package)\b.{0,40} (?:must|should|to|needs to) (?:be )?(?:>=|greater|at least)|version of \S+ .{0,25}not compatible|[Pp]lease update \w+\W*(?:$|via|to\b|with)|requires \w+ \d+\.\d+ or (?:higher|newer|later)'
        unless: '(?i)driver|capability|not found in your env|seems to be not installed|must have \S+ installed|weights.only load failed|\bgcc|nvcc|checkpoint version'
        only: exception
        match:
          - "ImportError: tokenizers>=0.21,<0.22 is required for a normal functioning of this module, but found tokenizers==0.19.1."
          - "TypeError: Descriptors cannot be created directly."
          - "AttributeError: `np.Inf` was removed in the NumPy 2.0 release. Use `np.inf` instead."
          - "ImportError: Using the `Trainer` with `PyTorch` requires `accelerate>=0.26.0`"
        no_match:
          - "ValueError: the schedule requires warmup >= 1"

      - text: [object is not subscriptable, "for |: ", "No module named "]
        regex: '''(?:type|ABCMeta)'' object is not subscriptable|for \|: ''(?:type|types\.GenericAlias|_GenericAlias)'' and ''(?:NoneType|type)''|No module named ''(?:distutils|imp|cgi|tomllib)[''.]'
        only: exception
        specificity: 2
        title: the code was written for another version of Python
        fixes:
          - text: 'Use a newer Python: list[int] needs 3.9, and int | None needs 3.10. Or put "from __future__ import annotations" first in that file'
            unless: [removed-from-python, lacks-tomllib]
          - text: Install setuptools, which has a copy of distutils. Python 3.12 removed its own
            command: python -m pip install -U setuptools
            when: lacks-distutils
          - text: Upgrade the package that imports it, or use Python 3.11 or older
            when: removed-from-python
          - text: Use Python 3.11 or later, or install tomli and import that
            when: lacks-tomllib
        match:
          - "TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'"

      - text: [Are this object's requirements defined correctly, because of the following error (look up to see its traceback)]
        only: exception
        role: vague
        specificity: -5
        last_resort: true
        confidence: possible
        title: part of a library failed to import
        match:
          - "ModuleNotFoundError: Could not import module 'Trainer'. Are this object's requirements defined correctly?"
      # Python 3 names the first part that it cannot find, so torchvision itself is installed.
      - text: No module named
        regex: 'No module named ''?(?<module>torchvision\.(?:transforms\.functional_(?:tensor|pil)|models\.utils))\b'
        specificity: 3
        title: the code imports {module}, which torchvision has removed
        fixes:
          - text: Import from torchvision.transforms.functional instead of functional_tensor, and from torch.hub instead of models.utils
          - text: Or upgrade the package that imports it
        match: ["ModuleNotFoundError: No module named 'torchvision.transforms.functional_tensor'"]
        no_match: ["ModuleNotFoundError: No module named 'torchvision'"]

      # These libraries override and patch each other's methods, whose arguments change between versions.
      - text: [positional arguments but, positional argument but, required positional argument]
        regex: '(?<name>[\w.]+)\(\) (?:takes|missing) '
        unless: '(?i)(?:forward|__init__|__call__|<lambda>|\bon_\w+|(?:metric|reward|score|collat|format|hook)\w*)\(\)'
        frames: &in-a-training-library '(?:-packages[/\\](?:transformers|trl|peft|accelerate|unsloth\w*|deepspeed|diffusers|vllm|sglang|verl|openrlhf|verifiers|megatron|liger_kernel|swift|llamafactory)|transformers_modules|unsloth_compiled_cache)[/\\][^\n]* in \S+(?:\n(?:(?![^\n]*\.py in )[^\n]*|[^\n]* in __getattr(?:ibute)?__))*\z'
        only: exception
        confidence: possible
        title: a library called {name} with arguments that it does not take
        candidates:
          - id: python.exception
            check: "{name} is your own function"
        match:
          - |
            Traceback (most recent call last):
              File "/env/site-packages/transformers/trainer.py", line 900, in get_train_dataloader
                sampler = sampler_fn(dataset)
            TypeError: _get_train_sampler() takes 1 positional argument but 2 were given
        no_match:
          - |
            Traceback (most recent call last):
              File "/env/site-packages/transformers/trainer.py", line 900, in evaluation_loop
                metrics = self.compute_metrics(predictions)
            TypeError: compute_metrics() missing 1 required positional argument: 'labels'
          - |
            Traceback (most recent call last):
              File "train.py", line 9, in <module>
                save(model, path)
            TypeError: save() takes 1 positional argument but 2 were given

      - text: [positional arguments but, positional argument but]
        regex: '(?<name>\w+Trainer\.(?:log|training_step|get_batch_samples|_get_(?:train|eval)_sampler|_save_checkpoint|_maybe_log_save_evaluate))\(\) takes '
        only: exception
        specificity: 1
        title: "{name} was written for another version of Transformers"
        match: ["TypeError: RankTrainer.training_step() takes 3 positional arguments but 4 were given"]
        no_match: ["TypeError: RankTrainer.plot() takes 1 positional argument but 2 were given"]

      - text: object has no attribute
        regex: '\b(?<class>\w*(?:Engine|Executor|Worker|Runner|Config|Args|Params|Trainer|Tokenizer(?:Fast)?|Processor|Attention|LLM))'' object has no attribute ''(?<name>\w+)'
        frames: *in-a-training-library
        only: exception
        specificity: -1
        confidence: possible
        title: a library expects {class} to have {name}, but the installed version does not have it
        candidates:
          - id: python.exception
            check: "{class} is your own class, or the wrong kind of object for this call"
        match:
          - |
            Traceback (most recent call last):
              File "/env/site-packages/vllm/transformers_utils/tokenizer.py", line 90, in get_cached_tokenizer
                tokens = tokenizer.all_special_tokens_extended
            AttributeError: 'ToyTokenizer' object has no attribute 'all_special_tokens_extended'
        no_match:
          - |
            Traceback (most recent call last):
              File "/env/site-packages/transformers/trainer.py", line 900, in train
                loss = self.compute_loss(model, inputs)
              File "train.py", line 9, in compute_loss
                return self.wieght * loss
            AttributeError: 'RankTrainer' object has no attribute 'wieght'

      - text: no_sync context manager is incompatible with gradient partitioning
        only: exception
        title: the trainer calls no_sync, which DeepSpeed 0.16 and later refuse with ZeRO stages 2 and 3
        fixes:
          - text: Upgrade Transformers and Accelerate, or install DeepSpeed 0.15.4
            command: python -m pip install -U transformers accelerate
        candidates:
          - id: python.exception
            check: Your own code calls no_sync()
        match: ["AssertionError: no_sync context manager is incompatible with gradient partitioning logic of ZeRO stage 2"]
        no_match: ["AssertionError: no_sync context manager reentry is unsupported"]

      - text:
          - is not defined
          - No module named
          - Missing parentheses in call to
          - has no attribute '
        regex: 'name ''(?:xrange|unicode|basestring|raw_input|unichr)'' is not|No module named ''(?:cPickle|cStringIO|StringIO|ConfigParser|Queue|urllib2|urlparse|__builtin__)''|call to ''print''|[dD]ict'' object has no attribute ''(?:iter(?:items|keys|values)|has_key)'''
        only: exception
        specificity: 3
        title: the code was written for Python 2
        fixes:
          - text: "Change the code for Python 3: xrange is range, unicode is str, cPickle is pickle, iteritems() is items(), and print needs parentheses"
          - text: Or run it with Python 2.7, in an environment of its own
        match:
          - "NameError: name 'xrange' is not defined"
          - "ModuleNotFoundError: No module named 'cPickle'"
          - "AttributeError: 'dict' object has no attribute 'iteritems'"

      - text: module 'time' has no attribute 'clock'
        only: exception
        specificity: 3
        title: Python 3.8 removed time.clock
        fixes:
          - text: Write time.perf_counter() instead, or upgrade the package that calls it
        match: "AttributeError: module 'time' has no attribute 'clock'"

      - text: has no attribute 'ImpImporter'
        only: exception
        specificity: 3
        title: this setuptools or pip is too old for Python 3.12
        fixes:
          - text: Upgrade pip and setuptools
            command: python -m ensurepip --upgrade && python -m pip install -U pip setuptools
          - text: If this happens while pip builds an old pinned package, such as NumPy before 1.26, use Python 3.11 or older
        match: "AttributeError: module 'pkgutil' has no attribute 'ImpImporter'"

      - text: has no attribute 'getargspec'
        only: exception
        specificity: 3
        title: Python 3.11 removed inspect.getargspec
        fixes:
          - text: Write inspect.getfullargspec instead, or upgrade the package that calls it
          - text: Or use Python 3.10 or older
        match: "AttributeError: module 'inspect' has no attribute 'getargspec'"

      - text: from 'typing'
        regex: 'cannot import name ''(?<name>\w+)'' from ''typing'''
        only: exception
        specificity: 3
        title: this Python is too old to have typing.{name}
        fixes:
          - text: Use a newer Python; Literal and Protocol need 3.8, TypeAlias 3.10, and Self 3.11
          - text: Or import {name} from typing_extensions, or go back to an older release of the package that imports it
        match: "ImportError: cannot import name 'Literal' from 'typing'"

      - text: typing_extensions'
        regex: '(?:from|module) ''typing_extensions'''
        only: exception
        specificity: 3
        title: the installed typing_extensions is too old
        fixes:
          - text: Upgrade typing_extensions; in a notebook, restart the kernel afterwards
            command: python -m pip install -U typing_extensions
        match: "ImportError: cannot import name 'TypeIs' from 'typing_extensions'"

      - text: cannot import name 'soft_unicode'
        only: exception
        specificity: 3
        title: MarkupSafe 2.1 removed soft_unicode
        fixes:
          - text: Go back to MarkupSafe 2.0
            command: python -m pip install markupsafe==2.0.1
          - text: Or upgrade Jinja2, which imports it
        match: "ImportError: cannot import name 'soft_unicode' from 'markupsafe'"

      - text: module 'lib' has no attribute
        regex: 'attribute ''(?:X509|OpenSSL|SSL)_'
        only: exception
        specificity: 3
        title: pyOpenSSL is too old for the installed cryptography
        fixes:
          - text: Upgrade the two together
            command: python -m pip install -U pyopenssl cryptography
        match: "AttributeError: module 'lib' has no attribute 'X509_V_FLAG_CB_ISSUER_CHECK'"

      - text: only supports OpenSSL 1.1.1
        only: exception
        specificity: 3
        title: urllib3 2 needs a newer OpenSSL than this Python has
        fixes:
          - text: Go back to urllib3 1
            command: python -m pip install 'urllib3<2'
        match: "ImportError: urllib3 v2 only supports OpenSSL 1.1.1+"

      - text: from 'pydantic'
        regex: 'name ''(?<name>(?:field|model)_(?:validator|serializer)|TypeAdapter|RootModel|computed_field|AliasChoices)'' from'
        only: exception
        specificity: 3
        title: the code needs pydantic 2, and pydantic 1 is installed
        fixes:
          - text: Upgrade pydantic
            command: python -m pip install -U 'pydantic>=2'
          - text: If another package needs pydantic 1, upgrade that too, or use an older release of the package that imports {name}
        match: "ImportError: cannot import name 'field_validator' from 'pydantic'"

      - text: "'DataFrame' object has no attribute"
        regex: 'attribute ''(?<name>append|ix|as_matrix|iteritems)'''
        only: exception
        specificity: 3
        title: pandas removed DataFrame.{name}
        fixes:
          - text: Replace append with pd.concat([a, b]), iteritems with items(), ix with loc or iloc, and as_matrix with to_numpy()
          - text: Or go back to pandas 1, which has append and iteritems
            command: python -m pip install 'pandas<2' 'numpy<2'
        match: "AttributeError: 'DataFrame' object has no attribute 'append'"

      - text: has no attribute 'tostring_rgb'
        only: exception
        specificity: 3
        title: Matplotlib 3.10 removed tostring_rgb
        fixes:
          - text: Go back to MarkupSafe 2.0
            command: python -m pip install 'matplotlib<3.10'
          - text: Or read the picture with np.asarray(canvas.buffer_rgba())[..., :3]
        match: "AttributeError: 'FigureCanvasAgg' object has no attribute 'tostring_rgb'"

      - text: has no attribute 'PyExtensionType'
        only: exception
        specificity: 3
        title: PyArrow 21 removed a class that old releases of datasets use
        fixes:
          - text: Upgrade datasets
            command: python -m pip install -U datasets
          - text: Or go back to an older PyArrow
            command: python -m pip install 'pyarrow<21'
        match: "AttributeError: module 'pyarrow' has no attribute 'PyExtensionType'"

      - text: Numba needs NumPy
        regex: 'NumPy (?<numpy_release>\d+\.\d+)'
        only: exception
        specificity: 3
        title: the installed Numba does not support this NumPy
        fixes:
          - text: Install both in one command, so that pip picks a pair that fits
            command: python -m pip install -U numba numpy
          - text: Or install the NumPy that the message names, {numpy_release}
        match: "ImportError: Numba needs NumPy 1.21 or less"

      - text:
          - sklearn.cross_validation
          - sklearn.grid_search
        regex: 'No module named'
        only: exception
        specificity: 3
        title: scikit-learn 0.20 removed this module
        fixes:
          - text: Import the same names from sklearn.model_selection
        match: "ModuleNotFoundError: No module named 'sklearn.cross_validation'"

      - text: sklearn.externals
        regex: 'name ''(?:joblib|six)'' from|No module named ''sklearn\.externals\.(?:joblib|six)'
        only: exception
        specificity: 3
        title: scikit-learn 0.23 removed its copies of joblib and six
        fixes:
          - text: Install joblib and six as separate packages, and write import joblib or import six
            command: python -m pip install joblib six
          - text: To load a file that was saved with it, go back to scikit-learn 0.22
        match: "ImportError: cannot import name 'joblib' from 'sklearn.externals'"

      - text: Graph' object has no attribute 'node'
        only: exception
        specificity: 3
        title: NetworkX 2.4 removed Graph.node
        fixes:
          - text: Write nodes instead of node
          - text: Or go back to NetworkX 2.3
            command: python -m pip install networkx==2.3
        match: "AttributeError: 'DiGraph' object has no attribute 'node'"

      - text: albumentations
        regex: '(?|module ''albumentations[\w.]*'' has no attribute ''(?<name>\w+)|cannot import name ''(?<name>\w+)'' from ''albumentations)'
        only: exception
        specificity: 3
        title: the installed Albumentations has no {name}
        fixes:
          - text: Go back to an older release, the one that the project asks for; the IAA transforms are in 0.5.2, and need imgaug
          - text: If the code is newer than the installed release, upgrade it instead
        match: "AttributeError: module 'albumentations' has no attribute 'IAASharpen'"

      - text: No module named 'pytorch_lightning.metrics
        only: exception
        specificity: 3
        title: Lightning 1.5 removed its metrics
        fixes:
          - text: Import them from torchmetrics
          - text: Or go back to a Lightning that has them
            command: python -m pip install 'pytorch-lightning<1.3'
        match: "ModuleNotFoundError: No module named 'pytorch_lightning.metrics'"

      - text: No module named 'torchdata.data
        only: exception
        specificity: 3
        title: torchdata 0.10 removed datapipes and dataloader2
        fixes:
          - text: Go back to a torchdata that has them; --no-deps keeps your PyTorch
            command: python -m pip install --no-deps torchdata==0.9.0
          - text: If DGL imports it, install a DGL that is made for your PyTorch
        match: "ModuleNotFoundError: No module named 'torchdata.datapipes'"

      - text: keyword argument 'qk_scale'
        confidence: possible
        only: exception
        specificity: 3
        title: timm 0.4.9 and later do not take qk_scale
        fixes:
          - text: Remove qk_scale=None from the call to Block or Attention
          - text: Or go back to the timm that the code was written for
            command: python -m pip install timm==0.4.5
        match: "TypeError: __init__() got an unexpected keyword argument 'qk_scale'"

      - text: keyword argument 'trans_b'
        only: exception
        specificity: 3
        title: the kernel was written for an early Triton, whose dot took trans_b
        fixes:
          - text: If the model works without Triton, as DNABERT-2 and MosaicBERT do, remove Triton. torch.compile then stops working
            command: python -m pip uninstall triton
          - text: Or write tl.dot(q, tl.trans(k)) instead of tl.dot(q, k, trans_b=True)
        match: "TypeError: dot() got an unexpected keyword argument 'trans_b'"

      - text: has no attribute 'predict_classes'
        only: exception
        specificity: 3
        title: Keras 2.6 removed predict_classes
        fixes:
          - text: Write np.argmax(model.predict(x), axis=-1); for one sigmoid output, write model.predict(x) > 0.5
        match: "AttributeError: 'Sequential' object has no attribute 'predict_classes'"

      - text: image_dim_ordering'
        only: exception
        specificity: 3
        title: Keras 2.2.5 removed image_dim_ordering
        fixes:
          - text: Use image_data_format() or set_image_data_format(); "tf" is now "channels_last", and "th" is "channels_first"
          - text: Or go back to Keras 2.2.4, with TensorFlow 1
        match: "AttributeError: module 'keras.backend' has no attribute 'image_dim_ordering'"

      - text: has no attribute '_keras_shape'
        only: exception
        specificity: 3
        title: the code was written for Keras 2.3 or older
        fixes:
          - text: Write x.shape instead of x._keras_shape
          - text: Import every layer from one Keras; do not mix keras and tensorflow.keras
        match: "AttributeError: 'Tensor' object has no attribute '_keras_shape'"

      - text: cannot import name '_obtain_input_shape'
        only: exception
        specificity: 3
        title: Keras 2.2 moved _obtain_input_shape
        fixes:
          - text: Install keras_applications, and import it from keras_applications.imagenet_utils
            command: python -m pip install keras_applications
          - text: Or go back to Keras 2.1.6, with TensorFlow 1
        match: "ImportError: cannot import name '_obtain_input_shape' from 'keras.applications.imagenet_utils'"

      - text: cannot import name 'multi_gpu_model'
        only: exception
        specificity: 3
        title: TensorFlow 2.4 removed multi_gpu_model
        fixes:
          - text: With one GPU, remove the import and the call. With more, build the model inside tf.distribute.MirroredStrategy().scope()
          - text: Or go back to TensorFlow 2.3 or older, with its Keras
        match: "ImportError: cannot import name 'multi_gpu_model' from 'keras.utils'"

      - text: module 'keras.engine.topology' has no attribute 'load_weights
        only: exception
        specificity: 3
        title: Keras 2.2 moved the loading of weights
        fixes:
          - text: Import saving from keras.engine, and write saving instead of topology
          - text: Or go back to Keras 2.1.6, with TensorFlow 1
        match: "AttributeError: module 'keras.engine.topology' has no attribute 'load_weights_from_hdf5_group'"

      - text:
          - is not compatible with eager execution
          - not supported when eager execution is enabled
        only: exception
        specificity: 3
        title: the code was written for TensorFlow 1, and TensorFlow 2 runs eagerly
        fixes:
          - text: Turn eager execution off, right after you import TensorFlow
            command: tf.compat.v1.disable_eager_execution()
          - text: Or run it with TensorFlow 1.15, which needs Python 3.7 or older
        match: "RuntimeError: tf.placeholder() is not compatible with eager execution."

      - text: No module named 'tensorflow.examples
        only: exception
        specificity: 3
        title: TensorFlow 2 has no tutorials module
        fixes:
          - text: Load MNIST with tf.keras.datasets.mnist.load_data()
          - text: Or run it with TensorFlow 1.14, which needs Python 3.7 or older
        match: "ModuleNotFoundError: No module named 'tensorflow.examples'"

      - text: "'tensorflow.python."
        regex: '(?:from|module|named) ''tensorflow\.python\.'
        unless: 'pywrap'
        only: exception
        specificity: 3
        title: the code uses a private part of TensorFlow that this release lacks
        fixes:
          - text: If Keras or another add-on made the import, install its release that is made for your TensorFlow; from 2.6 to 2.15, Keras has the same version number
          - text: In your own code, import from tensorflow.keras, and not from keras or tensorflow.python
          - text: Or go back to the older TensorFlow that the project asks for
        match: "ImportError: cannot import name 'get_config' from 'tensorflow.python.eager.context'"

      - text: "'ml_dtypes' has no attribute"
        only: exception
        specificity: 3
        title: ml_dtypes does not fit the installed JAX or TensorFlow
        fixes:
          - text: Upgrade JAX and ml_dtypes together
            command: python -m pip install -U jax jaxlib ml_dtypes
          - text: To keep an old JAX or TensorFlow, install an ml_dtypes from the same period; float8_e4m3b11 is in 0.2.0
        match: "AttributeError: module 'ml_dtypes' has no attribute 'float8_e4m3b11'"

      - text: module 'torch
        regex: 'module ''torch(?:\.nn|\.cuda)?'' has no attribute ''(?<name>amp|SiLU|Mish|Hardswish|GELU|Identity|Flatten|bool|inference_mode)'''
        unless: 'partially initialized'
        only: exception
        specificity: 3
        title: the installed PyTorch is too old to have {name}
        fixes:
          - text: Upgrade PyTorch; amp needs 1.6, SiLU 1.7, and Mish and inference_mode 1.9
        match: "AttributeError: module 'torch.cuda' has no attribute 'amp'"

      - text: SyntaxError
        frames: '\basync ?='
        only: exception
        specificity: 3
        title: async is a keyword since Python 3.7
        fixes:
          - text: Write non_blocking=True instead of async=True
        match: "  File \"fit.py\", line 9\n    y = y.cuda(async=True)\nSyntaxError: invalid syntax"

      - text: not enough values to unpack (expected 3, got 2)
        frames: 'findContours\(.*\s*\z'
        only: exception
        specificity: 3
        title: findContours returns two values in OpenCV 4, and returned three in OpenCV 3
        fixes:
          - text: Write contours, hierarchy = cv2.findContours(...)[-2:], which works with both
          - text: Or go back to OpenCV 3
        match: "Traceback (most recent call last):\n  File \"fit.py\", line 9, in outline\n    _, found, tree = cv2.findContours(mask, 1, 2)\nValueError: not enough values to unpack (expected 3, got 2)"

      - text: mutable default <class
        unless: '<class ''(?:list|dict|set)''|<class ''(?:fairseq|hydra)\.'
        only: exception
        specificity: 3
        title: Python 3.11 refuses this default in a dataclass
        fixes:
          - text: Use Python 3.10, or upgrade the last package in the traceback
          - text: In your own class, write field(default_factory=...) instead of the object
        match: "ValueError: mutable default <class 'fit.Options'> for field options is not allowed: use default_factory"

      - text: module 'tensorflow
        regex: 'module ''tensorflow(?:_core)?(?!\.(?:python|keras))(?:\.[\w.]+)?'' has no attribute ''(?<name>\w+)'''
        unless: 'partially initialized'
        specificity: 1
        only: exception
        title: the installed TensorFlow has no {name} in this place
        fixes:
          - text: If the code was written for TensorFlow 1, write tf.compat.v1 instead of tf, or run it with TensorFlow 1.15
          - text: If the code is newer than the installed TensorFlow, upgrade TensorFlow
          - text: If even Session or __version__ is missing, uninstall every tensorflow package and install only one again; rename any file of yours named tensorflow
        candidates:
          - id: python.exception
            check: The name is misspelt
        match:
          - "AttributeError: module 'tensorflow._api.v2.image' has no attribute 'resize_images'"

      - text: No module named 'keras.
        regex: 'named ''(?<module>keras\.(?:layers|utils|backend|optimizers|applications|preprocessing)\.[\w.]+)'''
        only: exception
        specificity: 3
        title: the installed Keras has no {module}
        fixes:
          - text: Import the name from the module above it in tensorflow.keras, as in from tensorflow.keras.layers import LeakyReLU, or from tensorflow.keras.utils import to_categorical
          - text: Or go back to the older Keras and TensorFlow that the project asks for
        match: "ModuleNotFoundError: No module named 'keras.layers.advanced_activations'"

  - id: setup.extension-build
    title: a C++ or CUDA extension failed to build
    fallout: an extension could not be built
    what: >-
      A package compiled native code, at installation or on first use, and the build failed. Other ranks
      then report that the extension's .so file is missing.
    why: >-
      The build needs nvcc at PyTorch's CUDA version, a C++ compiler which that nvcc accepts, ninja,
      and the headers of Python and CUDA. The compiler's first error says which of these is the
      problem.
    check: The log has a compiler error, or nvcc --version differs from torch.version.cuda
    retry: "no"
    explains: [setup.missing-library, setup.missing-module]
    derails: true
    facts:
      - 'Error building extension ''(?<extension>\w+)'''
    fixes:
      - text: Install Python's headers
        command: sudo apt-get install python{version_python|3}-dev
        when: lacks-python-h
      - text: Set CUDA_HOME to a newer toolkit, or put an older architecture in TORCH_CUDA_ARCH_LIST. This nvcc does not support the GPU
        when: unknown-architecture
      - text: Use a gcc that this CUDA supports, by setting CC and CXX to it
        when: gcc-too-new
      - text: Set CUDA_HOME to a toolkit of PyTorch's CUDA version. This prints both versions
        command: nvcc --version; python -c 'import torch; print(torch.version.cuda)'
        unless: [lacks-python-h, gcc-too-new]
      - text: Check that g++ is installed, and check its version. PyTorch 2.1 and later need 9 or newer, and nvcc refuses a g++ that is newer than nvcc itself
        command: g++ --version
        unless: [lacks-python-h, unknown-architecture, gcc-too-new, windows, deepspeed]
      - text: Fix the first compiler error in the log, then build again in a fresh folder
        command: export TORCH_EXTENSIONS_DIR=$(mktemp -d)
        unless: [lacks-python-h, unknown-architecture, gcc-too-new]
      - text: 'Or use PyTorch''s optimizer, which needs no build: set "torch_adam": true in the params of DeepSpeed''s optimizer'
        when: deepspeed
    links:
      - https://github.com/deepspeedai/DeepSpeed/issues/5659
      - https://github.com/deepspeedai/DeepSpeed/issues/889
    rules:
      - text: [Error building extension, Error compiling objects for extension, "Command '['ninja', "]
        only: exception
        specificity: 3
        confidence: certain
        title: the extension {extension|that the job needs} failed to build
        match:
          - "RuntimeError: Error building extension 'fused_adam'"
          - "subprocess.CalledProcessError: Command '['ninja', '-v']' returned non-zero exit status 1."

      - text:
          - mismatches the version that was used to compile
          - does not match the version torch was compiled with
          - being compiled with a version of Cuda that does not match
          - CUDAMismatchException
        only: exception
        specificity: 4
        confidence: certain
        title: the CUDA toolkit is not the version that PyTorch was built with
        fixes:
          - text: Install or load the CUDA toolkit of PyTorch's version, and set CUDA_HOME to it; this prints that version
            command: python -c 'import torch; print(torch.version.cuda)'
          - text: Or install the PyTorch build for the toolkit that you have
          - text: If only the minor versions differ, make DeepSpeed skip this check
            command: export DS_SKIP_CUDA_CHECK=1
            when: deepspeed
        match:
          - "RuntimeError: The detected CUDA version (11.8) mismatches the version that was used to compile PyTorch (12.1)."

      - text:
          - CUDA_HOME environment variable is not set
          - CUDA_HOME does not exist
          - ROCM_HOME environment variable is not set
          - MissingCUDAException
          - Could not find nvcc
          - nvcc not found
          - nvcc was not found
          - "nvcc'"
        regex: '^(?!.*nvcc'')|(?:No such file or directory|Permission denied): ''[^'']*nvcc''|nvcc not found'
        only: exception
        specificity: 4
        title: the CUDA compiler, nvcc, cannot be found
        fixes:
          - text: Install or load a CUDA toolkit of PyTorch's version, and set CUDA_HOME to the folder that has bin/nvcc; in Docker, use a devel image
          - text: If the job does not use DeepSpeed, remove DeepSpeed, because it looks for nvcc when it is imported
            command: python -m pip uninstall deepspeed
            when: [deepspeed+transformers, deepspeed+accelerate]
          - text: Install ROCm, and set ROCM_HOME to its folder
            when: amd
        match:
          - "OSError: CUDA_HOME environment variable is not set. Please set it to your CUDA install root."
          - "FileNotFoundError: [Errno 2] No such file or directory: '/usr/local/cuda/bin/nvcc'"

      - text: [Ninja is required to load, "No such file or directory: 'ninja'"]
        only: exception
        specificity: 4
        title: ninja is needed to build an extension, and is not on the PATH
        fixes:
          - text: Install the package in the job's environment
            command: python -m pip install ninja
        match:
          - "RuntimeError: Ninja is required to load C++ extensions"

      - text:
          - Unable to JIT load the
          - Unable to pre-compile
          - required version by CUDA
          - Ninja build failed
          - "'-lcuda'"
          - "'-l:libcuda.so.1'"
        only: exception
        specificity: 2
        fixes:
          - text: Check that a C++ compiler, Python's headers and the CUDA toolkit are installed where the job runs
        match:
          - "RuntimeError: Unable to JIT load the async_io op due to it not being compatible due to hardware/software issue."

      - text: ["Failed to find C compiler", "Command '['which', 'c++']'"]
        only: exception
        specificity: 2
        fixes:
          - text: Install a C and C++ compiler, or load its module, and set CC and CXX if it has another name
            command: sudo apt-get install build-essential
        match:
          - "RuntimeError: Failed to find C compiler. Please specify via CC environment variable."

      - text: cannot open shared object file
        frames: '_import_module_from_library|_jit_compile'
        regex: 'torch_extensions|[/\\]build[/\\]|[/\\](?!lib)\w+\.so: cannot open'
        specificity: 4
        title: the build of an extension did not produce its library
        note: The compiler's error is in the output of the rank or run that built it.
        match:
          - |
            Traceback (most recent call last):
              File "/env/torch/utils/cpp_extension.py", line 2100, in _import_module_from_library
                module = importlib.util.module_from_spec(spec)
            ImportError: /home/a/.cache/torch_extensions/py310/scan/scan.so: cannot open shared object file: No such file or directory

      - text: "FAILED: "
        regex: '^FAILED: (?:\[code=\d+\] )?\S+\.(?:o|so) ?$'
        role: vague
        specificity: -1
        keep_general: true
        match: ["FAILED: scan_kernel.cuda.o"]
        no_match: ["FAILED: test_scan.py"]
      - text:
          - "ninja: build stopped"
          - "nvcc fatal "
          - unsupported GNU version
          - unsupported Microsoft Visual Studio version
          - ".h: No such file or directory"
          - "ld: cannot find -l"
          - Failed building wheel for
          - Failed to build installable wheels
          - Could not build wheels for
          - "error: command '"
          - Microsoft Visual C++ 14.0
        regex: '^(?!.*(?:\.h: No such|cannot find -l|error: command|Visual C\+\+))|fatal error: (?!libaio)\S+\.h: No such|cannot find -l(?!aio|cufile)|error: command ''\S+'' failed|Visual C\+\+ 14\.0.* is required'
        role: vague
        match:
          - "nvcc fatal   : Unsupported gpu architecture 'compute_120'"
          - "launcher.c:5:10: fatal error: Python.h: No such file or directory"
        no_match:
          - "/usr/bin/ld: cannot find -laio: No such file or directory"

      - text: "'DeepSpeedCPUAdam' object has no attribute 'ds_opt_adam'"
        role: symptom
        title: DeepSpeed's cpu_adam extension failed to build
        match:
          - "AttributeError: 'DeepSpeedCPUAdam' object has no attribute 'ds_opt_adam'"

      - text:
          - Microsoft Visual C++ 14.0
          - Command '['where', 'cl']'
          - Could not find MSVC
          - MSVC is required to load
        regex: '14\.0.* is required|^[\w.]*Error: '
        specificity: 3
        title: Microsoft's C++ compiler is not installed, or is not on the PATH
        fixes:
          - text: Install the Visual Studio Build Tools with "Desktop development with C++"
          - text: Start the job from the x64 Native Tools Command Prompt, or add the folder of cl.exe to PATH
        match:
          - "error: Microsoft Visual C++ 14.0 or greater is required."
          - "subprocess.CalledProcessError: Command '['where', 'cl']' returned non-zero exit status 1."

      - text: Unknown CUDA arch (
        only: exception
        specificity: 3
        title: this PyTorch is older than the GPU, and cannot build for it
        fixes:
          - text: Install a newer PyTorch and CUDA toolkit; capability 8.6 needs CUDA 11.1, 8.9 and 9.0 need 11.8, and 12.0 needs 12.8
          - text: Or build for an older architecture that this PyTorch knows, as with TORCH_CUDA_ARCH_LIST="7.5+PTX"
        match: "ValueError: Unknown CUDA arch (8.9) or GPU not supported"

      - text: ".h: No such file or directory"
        regex: 'fatal error: (?<header>(?:cuda(?:_runtime\w*|_fp16|_bf16)?|cublas\w*|cusparse|cusolverDn|curand\w*)\.h): No such'
        role: vague
        specificity: 1
        title: the compiler cannot find CUDA's header {header}
        fixes:
          - text: Set CUDA_HOME to a full CUDA toolkit of PyTorch's version, and put its bin folder first on PATH; conda's nvcc alone has no headers
          - text: If the toolkit has the header, add its folder to the compiler's search path
            command: export CPATH="$CUDA_HOME/include:$CUDA_HOME/targets/x86_64-linux/include:$CUDA_HOME/targets/sbsa-linux/include:$CPATH"
        match: "ops.cu:4:10: fatal error: cusparse.h: No such file or directory"

  - id: setup.no-nccl
    title: this PyTorch has no NCCL backend
    what: The job asked for the NCCL backend, and this build of PyTorch does not include it.
    why: NCCL is only in the Linux GPU builds. Windows, macOS, Jetson and CPU-only builds have Gloo instead.
    check: torch.distributed.is_nccl_available() is False
    retry: "no"
    explains: [dist.not-initialized]
    fixes:
      - text: Use Gloo
        command: --ddp_backend gloo
        when: [trainer]
      - text: 'Use Gloo: Trainer(strategy=DDPStrategy(process_group_backend="gloo"))'
        when: [lightning]
      - text: 'Use Gloo: init_process_group(backend="gloo")'
        unless: [trainer, lightning]
      - text: For NCCL, run under WSL2 or Linux
        when: [windows]
      - text: On Linux with GPUs, install a CUDA build as pytorch.org/get-started/locally shows
        unless: [windows]
    links:
      - https://github.com/meta-llama/llama3/issues/127
    rules:
      - text: [have NCCL built in, PyTorch is not compiled with NCCL support, NCCL is not available in this build]
        only: exception
        specificity: 5
        confidence: certain
        match:
          - "RuntimeError: Distributed package doesn't have NCCL built in"
        no_match:
          - "nccl.py:15: UserWarning: PyTorch is not compiled with NCCL support"

      - text: No OpKernel was registered to support Op 'Nccl
        only: exception
        specificity: 3
        title: this TensorFlow has no NCCL
        fixes:
          - text: Pass cross_device_ops=tf.distribute.HierarchicalCopyAllReduce() to MirroredStrategy
          - text: For NCCL, run a GPU build on Linux
        match: "tensorflow.python.framework.errors_impl.InvalidArgumentError: No OpKernel was registered to support Op 'NcclAllReduce'"

signs:
  # Probes for optional libraries, after which the program carries on without them.
  - text:
      - Could not load dynamic library
      - TF-TRT Warning
      - Cannot dlopen some
      - Could not find cuda drivers on your machine
      - failed call to cuInit
      - Failed to load image Python extension
      - from LD_PRELOAD cannot be preloaded
      - no version information available
      - Could not load library with AVX
    unless: 'SYSTEM_DRIVER_MISMATCH|COMPAT_NOT_SUPPORTED|SYSTEM_NOT_READY|ECC_UNCORRECTABLE'
    role: benign
    match:
      - "2023-03-01 10:00:00.1: W dso_loader.cc:64] Could not load dynamic library 'libnvinfer.so.7'; dlerror: libnvinfer.so.7: cannot open shared object file"
      - "2023-03-01 10:00:00.1: E cuda_driver.cc:271] failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected"

  # Printed with no traceback while TensorFlow is imported beside a newer protobuf.
  - text: "'MessageFactory' object has no attribute 'GetPrototype'"
    frames: '\A\z'
    only: exception
    role: benign
    match:
      - "AttributeError: 'MessageFactory' object has no attribute 'GetPrototype'"

  - role: situation
    tag: macos
    when: setup.no-gpu
    frames: '(?m)^/(?:Users|opt/homebrew|Library)/'
    match: "Traceback (most recent call last):\n  File \"/Users/a/fit.py\", line 9, in <module>\nAssertionError: Torch not compiled with CUDA enabled"
  - role: situation
    tag: stub-driver
    when: setup.no-gpu
    regex: '(?i)stub.library'
    match: "RuntimeError: CUDA error: CUDA driver is a stub library"
  - role: situation
    when: setup.missing-library
    regex: '\blib(?:cudart|cublas(?:Lt)?|nvrtc|nvJitLink|cupti|npp\w+)\.so\.(?<cuda_major>\d+)\S* cannot open'
    match: "ImportError: libcudart.so.11.0: cannot open shared object file"
  - role: situation
    tag: wants-cudnn
    when: setup.missing-library
    regex: '\blibcudnn\w*\.so\S* cannot open'
    match: "ImportError: libcudnn.so.8: cannot open shared object file"
  - role: situation
    tag: flash-attn
    when: setup.abi-mismatch
    regex: 'flash_attn\w*\.\S*so: undefined symbol'
    match: "ImportError: /env/flash_attn_2_cuda.so: undefined symbol: _ZN3c104cuda9SetDeviceEi"
  - role: situation
    when: setup.abi-mismatch
    regex: '-packages/(?:(?<tied_package>torchvision|torchaudio|torchtext|torchcodec|xformers|vllm)|(?<extension_package>[A-Za-z]\w*))/\S*: undefined symbol'
    match: "ImportError: /env/site-packages/torchaudio/lib/libtorchaudio.so: undefined symbol: _ZN2at4_ops3addE"
  - role: situation
    tag: old-mkl-symbol
    when: setup.abi-mismatch
    regex: 'undefined symbol: iJIT_'
    match: "ImportError: libtorch_cpu.so: undefined symbol: iJIT_NotifyEvent"
  - role: situation
    tag: numpy-too-old
    when: setup.abi-mismatch
    regex: 'compiled against API version|Expected (?:88 from C header, got 80|96 from C header, got 80)'
    match: "RuntimeError: module compiled against API version 0x10 but this version of numpy is 0xe"
  - role: situation
    tag: lacks-python-h
    when: setup.extension-build
    regex: 'Python\.h: No such file'
    match: "RuntimeError: Error building extension 'scan': fatal error: Python.h: No such file or directory"
  - role: situation
    tag: unknown-architecture
    when: setup.extension-build
    regex: 'Unsupported gpu architecture'
    match: "RuntimeError: Error building extension 'scan': nvcc fatal : Unsupported gpu architecture 'compute_120'"
  - role: situation
    tag: gcc-too-new
    when: setup.extension-build
    regex: 'unsupported GNU version'
    match: "RuntimeError: Error building extension 'scan': unsupported GNU version"
  - role: situation
    when: setup.version-mismatch+module
    regex: '(?:from|module|named) ''(?<top_package>google\.\w+|\w+)'
    match: "ImportError: cannot import name 'solve' from 'shapes.tools'"
  - role: situation
    tag: standard-library
    when: top_package
    regex: '(?:from|module) ''(?:typing|collections|functools|itertools|inspect|importlib|asyncio|pkgutil|distutils|enum|contextlib|dataclasses|datetime|types|math)[''.]'
    match: "ImportError: cannot import name 'batched' from 'itertools'"
  - role: situation
    tag: asks-for-version
    when: setup.version-mismatch
    regex: '[\w`] ?(?:>=|==|<=) ?v?\d+\.\d|\d or (?:newer|later|higher|above)|at least v?\d'
    match: "ImportError: Using the `Trainer` with `PyTorch` requires `accelerate>=0.26.0`"
  - role: situation
    tag: removed-from-python
    when: setup.version-mismatch
    regex: 'No module named ''(?:distutils|imp|cgi)[''.]'
    match: "ModuleNotFoundError: No module named 'imp'"

  # Only well-known names become a command. Any other may be your own module, and a stranger's package.
  - role: situation
    when: setup.missing-module
    regex: >-
      (?x) (?:No\ module\ named\ '?|No\ package\ metadata\ was\ found\ for\ )
      (?<package> accelerate|albumentations|av|bitsandbytes|boto3|datasets|decord|deepspeed|diffusers
        | easydict|einops|evaluate|fire|flax|ftfy|gymnasium|h5py|huggingface_hub|imageio|jax
        | jieba|jsonlines|keras|kornia|librosa|liger_kernel|lightning|lmdb|loguru|lpips
        | matplotlib|mlflow|mpi4py|networkx|ninja|nltk|numba|numpy|omegaconf|onnx|onnxruntime
        | openai|optax|packaging|pandas|peft|protobuf|psutil|pyarrow|pycocotools|pydantic
        | pytorch_lightning|qwen_vl_utils|ray|regex|requests|rich|rouge_score|sacrebleu
        | safetensors|scipy|seaborn|sentence_transformers|sentencepiece|setuptools|six
        | soundfile|spacy|tabulate|tensorboard|tensorboardX|tensorflow|termcolor|tf_keras
        | tiktoken|timm|tokenizers|torch|torch_geometric|torchaudio|torchmetrics|torchvision
        | tqdm|transformers|triton|trl|typing_extensions|ultralytics|vllm|wandb|webdataset
        | wheel|xformers|yacs ) (?![\w.-])
    match: "ModuleNotFoundError: No module named 'einops'"
    no_match: "ModuleNotFoundError: No module named 'datasets.coco'"
  # Modules whose packages have other names, or need more than pip install.
  - role: situation
    tag: known-module
    when: setup.missing-module
    regex: "No module named '(?:cv2|sklearn|skimage|yaml|PIL|bs4|dotenv|hydra|google[.]protobuf|pkg_resources|open_clip|pynvml|git|faiss|dateutil|mpl_toolkits|flash_attn|apex|past|clip|taming|Cython|attr|absl|detectron2|mmseg|pywt)'"
    match: "ModuleNotFoundError: No module named 'cv2'"
  - {role: situation, tag: lacks-cv2, when: module, regex: "No module named 'cv2'", match: "ModuleNotFoundError: No module named 'cv2'"}
  - {role: situation, tag: lacks-sklearn, when: module, regex: "No module named 'sklearn'", match: "ModuleNotFoundError: No module named 'sklearn'"}
  - {role: situation, tag: lacks-skimage, when: module, regex: "No module named 'skimage'", match: "ModuleNotFoundError: No module named 'skimage'"}
  - {role: situation, tag: lacks-yaml, when: module, regex: "No module named 'yaml'", match: "ModuleNotFoundError: No module named 'yaml'"}
  - {role: situation, tag: lacks-PIL, when: module, regex: "No module named 'PIL'", match: "ModuleNotFoundError: No module named 'PIL'"}
  - {role: situation, tag: lacks-bs4, when: module, regex: "No module named 'bs4'", match: "ModuleNotFoundError: No module named 'bs4'"}
  - {role: situation, tag: lacks-dotenv, when: module, regex: "No module named 'dotenv'", match: "ModuleNotFoundError: No module named 'dotenv'"}
  - {role: situation, tag: lacks-hydra, when: module, regex: "No module named 'hydra'", match: "ModuleNotFoundError: No module named 'hydra'"}
  - {role: situation, tag: lacks-google-protobuf, when: module, regex: "No module named 'google[.]protobuf'", match: "ModuleNotFoundError: No module named 'google.protobuf'"}
  - {role: situation, tag: lacks-pkg_resources, when: module, regex: "No module named 'pkg_resources'", match: "ModuleNotFoundError: No module named 'pkg_resources'"}
  - {role: situation, tag: lacks-open_clip, when: module, regex: "No module named 'open_clip'", match: "ModuleNotFoundError: No module named 'open_clip'"}
  - {role: situation, tag: lacks-pynvml, when: module, regex: "No module named 'pynvml'", match: "ModuleNotFoundError: No module named 'pynvml'"}
  - {role: situation, tag: lacks-git, when: module, regex: "No module named 'git'", match: "ModuleNotFoundError: No module named 'git'"}
  - {role: situation, tag: lacks-faiss, when: module, regex: "No module named 'faiss'", match: "ModuleNotFoundError: No module named 'faiss'"}
  - {role: situation, tag: lacks-dateutil, when: module, regex: "No module named 'dateutil'", match: "ModuleNotFoundError: No module named 'dateutil'"}
  - {role: situation, tag: lacks-mpl_toolkits, when: module, regex: "No module named 'mpl_toolkits'", match: "ModuleNotFoundError: No module named 'mpl_toolkits'"}
  - {role: situation, tag: lacks-flash_attn, when: module, regex: "No module named 'flash_attn'", match: "ModuleNotFoundError: No module named 'flash_attn'"}
  - {role: situation, tag: lacks-apex, when: module, regex: "No module named 'apex'", match: "ModuleNotFoundError: No module named 'apex'"}
  - {role: situation, tag: lacks-past, when: module, regex: "No module named 'past'", match: "ModuleNotFoundError: No module named 'past'"}
  - {role: situation, tag: lacks-clip, when: module, regex: "No module named 'clip'", match: "ModuleNotFoundError: No module named 'clip'"}
  - {role: situation, tag: lacks-taming, when: module, regex: "No module named 'taming'", match: "ModuleNotFoundError: No module named 'taming'"}
  - {role: situation, tag: lacks-Cython, when: module, regex: "No module named 'Cython'", match: "ModuleNotFoundError: No module named 'Cython'"}
  - {role: situation, tag: lacks-attr, when: module, regex: "No module named 'attr'", match: "ModuleNotFoundError: No module named 'attr'"}
  - {role: situation, tag: lacks-absl, when: module, regex: "No module named 'absl'", match: "ModuleNotFoundError: No module named 'absl'"}
  - {role: situation, tag: lacks-detectron2, when: module, regex: "No module named 'detectron2'", match: "ModuleNotFoundError: No module named 'detectron2'"}
  - {role: situation, tag: lacks-mmseg, when: module, regex: "No module named 'mmseg'", match: "ModuleNotFoundError: No module named 'mmseg'"}
  - {role: situation, tag: lacks-pywt, when: module, regex: "No module named 'pywt'", match: "ModuleNotFoundError: No module named 'pywt'"}
  - {role: situation, tag: lacks-slim, when: module, regex: "No module named '?(?:nets|object_detection|deeplab)\\b", match: "ModuleNotFoundError: No module named 'nets'"}
  - {role: situation, tag: lacks-distutils, when: setup.version-mismatch, regex: "No module named 'distutils'", match: "ModuleNotFoundError: No module named 'distutils'"}
  - {role: situation, tag: lacks-tomllib, when: setup.version-mismatch, regex: "No module named 'tomllib'", match: "ModuleNotFoundError: No module named 'tomllib'"}
  - {role: context, tag: blackwell, text: [sm_120 is not, sm_100 is not, GeForce RTX 50, NVIDIA B200], match: "NVIDIA GeForce RTX 5090"}

incidents:
  - text: cannot import name 'ModelFilter' from 'huggingface_hub'
    frames: '[/\\]nemo[/\\]'
    cause: setup.version-mismatch
    title: NeMo 1 imports ModelFilter, which huggingface_hub 0.24 removed
    fixes:
      - text: Go back to a huggingface_hub that has it
        command: pip install 'huggingface_hub<0.24'
      - text: Or upgrade NeMo
        command: pip install 'nemo_toolkit>=2'
    links: https://github.com/NVIDIA-NeMo/Speech/issues/9793
    match: |
      Traceback (most recent call last):
        File "/env/nemo/core/classes/common.py", line 9, in <module>
      ImportError: cannot import name 'ModelFilter' from 'huggingface_hub'

  - text: Can't instantiate abstract class
    regex: 'abstract class (?:ASRModel|ModelPT)\b'
    cause: setup.version-mismatch
    confidence: possible
    title: NeMo could not build the model's own class, and then tried its base class
    fixes:
      - text: Read the real error above, after "Model instantiation failed!"
      - text: Install the version or the fork of NeMo that the model's page asks for
    links: https://github.com/AI4Bharat/IndicConformerASR/issues/29
    match: "TypeError: Can't instantiate abstract class ASRModel with abstract methods setup_training_data, setup_validation_data"

  - text: [There were no checkpoints found in, There was no checkpoint folder at checkpoint_dir]
    regex: Cannot resume
    cause: data.missing-file
    title: NeMo was told to resume, and its folder has no checkpoint
    fixes:
      - text: To resume, set exp_manager.exp_dir, name and version so that they lead to the earlier run's checkpoints folder
      - text: For a first run, let it start from the beginning
        command: ++exp_manager.resume_ignore_no_checkpoint=true
    links: https://github.com/NVIDIA-NeMo/Speech/issues/7955
    match: "nemo.utils.exp_manager.NotFoundError: There were no checkpoints found in checkpoint_dir or no checkpoint folder at checkpoint_dir :out/checkpoints. Cannot resume."

  - text: trainer that was passed to exp_manager contained a
    cause: job.bad-arguments
    title: both the Trainer and NeMo's exp_manager set up logging or checkpoints
    fixes:
      - text: Let exp_manager do both. The logger must be False, not None
        command: Trainer(logger=False, enable_checkpointing=False)
    links: https://github.com/NVIDIA-NeMo/Speech/issues/1553
    match: "nemo.utils.exp_manager.LoggerMisconfigurationError: The pytorch lightning trainer that was passed to exp_manager contained a logger"

  - text: libNVVM cannot be found
    cause: setup.missing-library
    title: Numba compiles GPU kernels with NVVM, which is not installed
    note: NeMo's transducer loss uses Numba. PyTorch's own CUDA packages do not have NVVM.
    misleads: true
    fixes:
      - text: Set CUDA_HOME to a full CUDA toolkit, the folder that has nvvm in it
      - text: Or, for CUDA 12, install Numba's CUDA target with its libraries
        command: pip install 'numba-cuda[cu12]'
    links: https://github.com/NVIDIA-NeMo/Speech/issues/6919
    match: "numba.cuda.cudadrv.error.NvvmSupportError: libNVVM cannot be found."

  - text: Call to cuLinkAddData results in
    regex: 'UNSUPPORTED_PTX_VERSION|Unsupported \.version'
    cause: setup.driver-mismatch
    title: Numba used a CUDA toolkit that is newer than the driver
    fixes:
      - text: Set CUDA_HOME to a toolkit no newer than the CUDA version that this shows
        command: nvidia-smi
      - text: Or, for CUDA 12, install Numba's CUDA target, which does not use the driver for linking
        command: pip install -U 'numba-cuda[cu12]'
    links: https://github.com/NVIDIA-NeMo/Speech/issues/13734
    match: "numba.cuda.cudadrv.driver.LinkerError: [222] Call to cuLinkAddData results in CUDA_ERROR_UNSUPPORTED_PTX_VERSION"

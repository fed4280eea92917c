# Errors from the CUDA and HIP runtimes and their maths libraries. Failed allocations are in
# gpu-memory.yaml; errors that mean a bad installation or a bad card are in setup.yaml and hardware.yaml.

causes:
  - id: cuda.fork
    title: CUDA was used in a forked process
    fallout: a CUDA call failed in a process that was ending or forked
    what: >-
      A process made a CUDA call, but it was forked after its parent had started CUDA. It is usually
      a DataLoader worker. Often the call is not in your code: the worker only frees a CUDA tensor
      that it inherited.
    why: >-
      CUDA does not work after fork(). The child process still has the parent's Python objects, so
      its garbage collector can free one of their tensors. That calls CUDA from a destructor, where
      an error aborts the process. A dataset that moves samples to the GPU also fails, with a
      clearer message.
    check: The crash goes away with num_workers=0 or multiprocessing_context="spawn"
    retry: "no"
    explains: [data.worker-died, host.native-crash]
    derails: true
    fixes:
      - text: Start the workers without a fork, with DataLoader(..., multiprocessing_context="spawn", persistent_workers=True)
        unless: vllm
      - text: Make vLLM spawn its workers
        command: export VLLM_WORKER_MULTIPROC_METHOD=spawn
        when: vllm
      - text: Or load the data in the main process
        command: --dataloader_num_workers 0
        when: trainer
      - text: Or load the data in the main process, with num_workers=0
        unless: [trainer, vllm]
      - text: Start processes with multiprocessing.get_context("spawn")
        when: not-pytorch
    links:
      - https://pytorch.org/docs/stable/notes/multiprocessing
      - https://github.com/Lightning-AI/pytorch-lightning/issues/8821
    rules:
      - text: Cannot re-initialize CUDA in forked subprocess
        confidence: certain
        keep_general: true
        fixes:
          - text: Remove .cuda() and .to(device) from the dataset and collate_fn. Move each batch to the GPU in the training loop
            unless: vllm
          - text: If you use a process pool or Dataset.map(num_proc=...), first call set_start_method("spawn") under if __name__ == "__main__"
            unless: [dataloader, vllm]
        match:
          - "RuntimeError: Cannot re-initialize CUDA in forked subprocess. To use CUDA with multiprocessing, you must use the 'spawn' start method"

      - text:
          - can't create new processes if CUDA is already initialized
          - CUDA has been initialized before the `notebook_launcher`
          - the CUDA must not be initialized before
          - "CUDA initialized before forking"
          - "Cannot re-initialize XPU in forked"
          - Unable to handle autograd's threading in combination with fork-based
        title: CUDA was started before the ranks were forked
        fixes:
          - text: Restart Python. Do not call torch.cuda or create a GPU tensor before the launcher runs
          - text: Or run the code as a script under torchrun
        match:
          - "RuntimeError: Lightning can't create new processes if CUDA is already initialized."

      - text: initialization error
        regex: '(?i:cuda|hip)\b.{0,40}initialization error'
        frames: 'CachingAllocator|CachingHostAllocator|TensorImpl::(?:~|release_resources)|insert_events|ExchangeDevice|destroyEvent|~CUDAEvent'
        specificity: 2
        confirmed_by: [data.worker-died]
        title: a forked worker freed a CUDA tensor that it inherited
        note: The worker's garbage collector called CUDA, which cannot work after a fork.
        keep_general: true
        fixes:
          - text: Run the job under rerail, which stops workers from freeing the objects that they inherit
            rerail_options: ""
            unless: guarded
          - text: Log numbers (loss.item()), not tensors. If you have Lightning 1.4.0 to 1.4.4, upgrade it
            when: lightning
        match:
          - |
            terminate called after throwing an instance of 'c10::Error'
              what():  CUDA error: initialization error
            frame #0: c10::TensorImpl::~TensorImpl() + 0x9 (0x7f10aa01 in /env/torch/lib/libc10.so)
        no_match:
          - "RuntimeError: CUDA error: initialization error"

      - text: [initialization error, cudaErrorInitializationError]
        regex: '(?:CUDA(?: driver)? error|HIP error|[Cc]uda runtime error \(3\) |error=3 |Cuda failure(?: 3)?):? ''?initialization error|cudaErrorInitializationError|\bcu[A-Z]\w+ failed: initialization error'
        only: exception
        unless: cudaGetDeviceCount
        confirmed_by: [data.worker-died]
        title: CUDA could not start in this process, which can happen after a fork
        keep_general: true
        fixes:
          - text: Keep CUDA tensors and calls out of the dataset and collate_fn
          - text: Run the job under rerail, which stops workers from freeing the objects that they inherit
            rerail_options: ""
            unless: guarded
        candidates:
          - id: setup.no-gpu
            check: torch.zeros(1, device="cuda") fails in a fresh Python too
        match:
          - "RuntimeError: CUDA error: initialization error"
          - "cupy_backends.cuda.api.runtime.CUDARuntimeError: cudaErrorInitializationError: initialization error"
        no_match:
          - "RuntimeError: tokenizer initialization error"

      - text:
          - "CUDA error: initialization error"
          - "error=3 : initialization error"
          - could not retrieve CUDA device count
          - Failed setting context
        regex: 'initialization error|CUDA_ERROR_NOT_INITIALIZED'
        role: vague
        confirmed_by: [data.worker-died]
        title: CUDA could not start in this process, which can happen after a fork
        candidates:
          - id: setup.no-gpu
            check: The GPU is unusable from a fresh Python too
        match:
          - "THCudaCheck FAIL file=THCGeneral.cpp line=47 error=3 : initialization error"

      # All that is left of the crash when its message was lost. Any sticky error leaves the same frame.
      - text: CUDACachingAllocator::raw_delete
        role: vague
        specificity: -10
        last_resort: true
        confidence: possible
        title: a process aborted while freeing a CUDA tensor, which can happen in a forked worker
        note: The error's own message is not in the log. An earlier GPU error can give the same stack.
        keep_general: true
        fixes:
          - text: Run the job under rerail, which stops workers from freeing the objects that they inherit
            rerail_options: ""
            unless: guarded
          - text: If you have Lightning 1.4.0 to 1.4.4, upgrade it
            when: lightning
        candidates:
          - id: cuda.illegal-access
            check: It still crashes with num_workers=0, and CUDA_LAUNCH_BLOCKING=1 names a kernel
          - id: cuda.device-assert
            check: The full log has lines that say "Assertion ... failed"
        match:
          - "ch/lib/libc10.so) frame #2: c10::cuda::CUDACachingAllocator::raw_delete(void*) + 0x22d (0x7f3b in libc10_cuda.so)"

  - id: cuda.device-assert
    title: an assertion failed in a GPU kernel
    fallout: an assertion failed in a GPU kernel
    what: >-
      A kernel found that its input is invalid. Most often an index or a class label is out of
      range, and sometimes a probability is NaN. Every later CUDA call in that process fails too.
    why: >-
      Kernels run asynchronously, so the traceback points at some later line. The "Assertion ...
      failed" lines above it show which check failed. The usual causes are a tokenizer with more
      tokens than the embedding has rows, a sequence longer than the position table, and labels that
      start at 1.
    check: The log has "Assertion ... failed" lines, or the same batch raises an IndexError on the CPU
    retry: "no"
    explains: [cuda.library-error, cuda.context-lost, host.native-crash, data.worker-died]
    derails: true
    facts:
      - '\.cuh?:\d+: (?<kernel>\w+): block:'
      - &watchdog-rank 'Rank (?<group_rank>\d+)\] (?:NCCL|Process group) watchdog thread terminated'
    fixes:
      - text: Set the number of classes (num_classes or num_labels) to the largest label plus one; labels must run from 0 to classes - 1
        unless: generating
      - text: After adding tokens, call model.resize_token_embeddings(len(tokenizer)), and truncate inputs to the model's longest sequence
        when: transformers
      - text: Check that ids are below the embedding's num_embeddings
        unless: transformers
      - text: If the job samples in float16, use bfloat16, because the probabilities may be NaN
        when: generating
      - text: To see the real failing line, run once with this setting. On the CPU, the error also shows the bad value
        command: export CUDA_LAUNCH_BLOCKING=1
    links:
      - https://docs.nvidia.com/cuda/cuda-programming-guide/05-appendices/environment-variables.html
      - https://github.com/huggingface/trl/issues/1995
    rules:
      - text: [srcIndex < srcSelectDimSize, vectorized gather kernel index out of bounds]
        specificity: 6
        confidence: certain
        title: an embedding or index lookup on the GPU was out of range
        fixes:
          - text: After adding tokens, such as a pad token, call model.resize_token_embeddings(len(tokenizer))
            when: transformers
          - text: Cut inputs to the model's longest sequence, with truncation=True and max_length
            when: transformers
          - text: Make num_embeddings larger than the largest id. Check that no id is negative, and that no sequence is longer than the position table
        match:
          - "Indexing.cu:1290: indexSelectLargeIndex: block: [4,0,0], thread: [7,0,0] Assertion `srcIndex < srcSelectDimSize` failed."

      - text: [t >= 0 && t < n_classes, cur_target >= 0 && cur_target < n_classes]
        unless: 'THNN[/\\]generic'
        specificity: 6
        confidence: certain
        title: a class label is outside the range of the model's outputs
        fixes:
          - text: Print labels.min() and labels.max(). Every label must be from 0 to classes - 1, or equal to ignore_index
          - text: Set the number of classes (num_classes or num_labels) to the largest label plus one; count the background as a class
          - text: In a segmentation mask, store class numbers, not colors; map 255 to 1, or pass ignore_index=255 if it marks pixels to skip
            unless: transformers
        match:
          - "Loss.cu:250: nll_loss_forward_reduce_cuda_kernel_2d: block: [0,0,0], thread: [3,0,0] Assertion `t >= 0 && t < n_classes` failed."

      - text: [input_val >= zero && input_val <= one, target_val >= zero && target_val <= one, "input >= 0. && input <= 1."]
        specificity: 6
        confidence: certain
        title: binary cross-entropy was given a value outside 0 to 1, or NaN
        candidates:
          - id: model.nan
        fixes:
          - text: Use BCEWithLogitsLoss on the raw outputs, or put a sigmoid before BCELoss
          - text: Scale the targets to the range 0 to 1. If a mask has the values 0 and 255, divide it by 255
          - text: If training went well at first, lower the learning rate and turn float16 off, because the outputs have become NaN
        match:
          - "Loss.cu:94: operator(): block: [0,0,0], thread: [1,0,0] Assertion `input_val >= zero && input_val <= one` failed."

      - text: [Assertion `probability tensor contains, "] Assertion `"]
        regex: 'Assertion `(?:probability tensor contains|cumdist\[|!THCNumerics|!at::_isnan|sum > accZero|0 <= p4? && p4? <= 1|val >= zero)'
        specificity: 6
        confidence: certain
        title: sampling on the GPU was given a NaN or negative probability
        candidates:
          - id: model.nan
        fixes:
          - text: Look for NaN in the logits; use bfloat16 or float32 instead of float16, and a temperature above 0
        match:
          - "TensorCompare.cu:110: _assert_async_cuda_kernel: block: [0,0,0], thread: [0,0,0] Assertion `probability tensor contains either `inf`, `nan` or element < 0` failed."

      - text: ["], thread: [", Device-side assertion]
        regex: '(?:thread: \[[\d, ]+\]:? Assertion|Device-side assertion) .*out of (?:bounds|range)'
        specificity: 5
        confidence: certain
        title: an index was out of bounds in a GPU kernel
        fixes:
          - text: Keep every index below the size of its dimension. For labels, check the number of classes, and mask values such as -100 or 255 before gather or one_hot
          - text: To see the real failing line, run once with this setting
            command: export CUDA_LAUNCH_BLOCKING=1
        match:
          - 'IndexKernel.cu:92: operator(): block: [0,0,0], thread: [9,0,0] Assertion `-sizes[i] <= index && index < sizes[i] && "index out of bounds"` failed.'

      - text: ["], thread: [", "Device-side assertion `"]
        regex: 'thread: \[[\d, ]+\]:? Assertion|Device-side assertion `'
        specificity: 4
        confidence: certain
        match:
          - "roi.cu:31: pool: block: [2,0,0], thread: [0,0,0] Assertion `width > 0` failed."
        no_match:
          - "launch block: [2,0,0], thread: [128,1,1]"

      - text: [device-side assert triggered, "CUDA_ERROR_ASSERT:", "cudaErrorAssert:"]
        specificity: 3
        confidence: certain
        match:
          - "torch.AcceleratorError: CUDA error: device-side assert triggered"
          - "RuntimeError: cuda runtime error (59) : device-side assert triggered at THCTensorMath.cu:26"
        no_match:
          - "Compile with `TORCH_USE_CUDA_DSA` to enable device-side assertions."

  - id: cuda.illegal-access
    title: a GPU kernel accessed memory that is not its own
    fallout: a GPU kernel failed
    what: >-
      A kernel read or wrote an invalid or misaligned address, or ran an invalid instruction. After
      that, the process cannot use CUDA.
    why: >-
      It is usually a bug in a custom, fused or compiled kernel: an unchecked index, a 32-bit offset
      that overflows on a large tensor, or a tensor on another GPU. A broken GPU gives the same
      message, but always on that GPU and at a different step each time. The traceback shows where
      the error was noticed, not where it happened.
    check: With CUDA_LAUNCH_BLOCKING=1 it fails in the same operation each time, on any GPU
    retry: same
    explains: [cuda.library-error, cuda.context-lost, host.native-crash, data.worker-died]
    derails: true
    facts:
      - *watchdog-rank
    fixes:
      - text: Try without CUDA graphs
        command: --enforce-eager
        when: vllm
      - text: Try a smaller batch or shorter sequences, since some kernels overflow at 2^31 elements
      - text: Check that every label is below num_classes, which must count the background too; some losses do not check it
        unless: [vllm, transformers, not-pytorch]
      - text: On a GPU other than 0, call torch.cuda.set_device() first; custom kernels run on the current device
        unless: [vllm, trainer, lightning]
      - text: To find the kernel, run once with this setting. Then upgrade its library, or turn that fused or compiled kernel off
        command: export CUDA_LAUNCH_BLOCKING=1
        unless: [amd, rocm]
      - text: To find the kernel, run once with this setting. Then upgrade its library, or turn that fused or compiled kernel off
        command: export AMD_SERIALIZE_KERNEL=3
        when: [amd, rocm]
      - text: If the error is always on the same GPU, check that GPU
        command: rerail doctor
        unless: [amd, rocm]
    links:
      - https://docs.nvidia.com/cuda/cuda-programming-guide/05-appendices/environment-variables.html
      - https://docs.nvidia.com/deploy/xid-errors/analyzing-xid-catalog.html
    rules:
      - text: [illegal memory access was encountered, CUDA_ERROR_ILLEGAL_ADDRESS, cudaErrorIllegalAddress, hipErrorIllegalAddress]
        specificity: 3
        confidence: certain
        match:
          - "RuntimeError: CUDA error: an illegal memory access was encountered"
          - "RuntimeError: Triton Error [CUDA]: an illegal memory access was encountered"

      - text: [misaligned address, CUDA_ERROR_MISALIGNED_ADDRESS, cudaErrorMisalignedAddress]
        regex: '(?i)cuda|\bhip'
        specificity: 3
        confidence: certain
        title: a GPU kernel used a misaligned address
        keep_general: true
        fixes:
          - text: Pass .contiguous() or .clone() copies of sliced tensors to custom kernels
        match:
          - "RuntimeError: CUDA error: misaligned address"
        no_match:
          - "vec.c:4:2: runtime error: load of misaligned address 0x31 for type 'int'"

      - text:
          - an illegal instruction was encountered
          - CUDA_ERROR_ILLEGAL_INSTRUCTION
          - cudaErrorIllegalInstruction
          - ": invalid program counter"
          - ": hardware stack error"
          - CUDA_ERROR_INVALID_PC
          - CUDA_ERROR_HARDWARE_STACK_ERROR
          - operation not supported on global/shared address space
        specificity: 3
        title: a GPU kernel ran an invalid instruction
        candidates:
          - id: setup.arch-mismatch
            check: It fails at the first use of an extension that was built for another GPU
          - id: hardware.gpu-lost
        match:
          - "RuntimeError: CUDA error: an illegal instruction was encountered"

      - text:
          - Memory access fault by GPU node
          - HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION
          - HSA_STATUS_ERROR_MEMORY_FAULT
          - "Memory critical error by agent node"
          - HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION
        severe: true
        match:
          - "Memory access fault by GPU node-2 (Agent handle: 0x55d0) on address 0x7f1c00000000. Reason: Page not present or supervisor privilege."

      - text: ["Invalid __global__ ", "Invalid __shared__ "]
        regex: 'Invalid __\w+__ (?:read|write|atomic) of size'
        confidence: certain
        match:
          - "========= Invalid __global__ read of size 4 bytes"

      - text: "NVRM: Xid ("
        regex: 'Xid \((?:PCI:)?(?<pci>[^) ]+)[^)]*\): (?<xid>13|31)\b'
        role: vague
        severe: true
        title: a GPU kernel failed on {pci} (Xid {xid})
        note: This Xid usually comes from the application, not the GPU.
        match:
          - "[812.4] NVRM: Xid (PCI:0000:17:00): 31, pid=411, name=python, Ch 00000008, MMU Fault: ENGINE GRAPHICS"
        no_match:
          - "[812.4] NVRM: Xid (PCI:0000:17:00): 137, pid=411"

  - id: cuda.context-lost
    title: this process can no longer use the GPU, and CUDA does not say why
    fallout: the process could no longer use the GPU
    what: >-
      CUDA reported an unknown error, an unspecified launch failure or a launch timeout. The process
      cannot use the GPU again, and the log holds no evidence of a hardware fault.
    why: >-
      This message has several causes: a faulty kernel, a GPU that is too hot or broken, a driver
      reset or suspend, or a lack of memory that the driver reports badly. Under Windows and WSL2,
      the display watchdog resets a GPU that is busy for two seconds, and pinned memory is limited.
    check: The kernel log has no Xid line, and a fresh process can use the GPU
    retry: same
    explains: [cuda.library-error, host.native-crash, data.worker-died]
    derails: true
    facts:
      - *watchdog-rank
    fixes:
      - text: Try a smaller batch and pin_memory=False, and update the Windows NVIDIA driver
        when: [wsl, windows]
      - text: Look for a driver or hardware fault at that time
        command: rerail doctor
        unless: windows
      - text: To find the operation that fails, run once with this setting
        command: export CUDA_LAUNCH_BLOCKING=1
      - text: If this is rare, and the job resumes from its checkpoints, let rerail restart it
        rerail_options: --restarts 3
    links:
      - https://docs.nvidia.com/deploy/gpu-debug-guidelines/index.html
      - https://github.com/pytorch/pytorch/issues/74235
    rules:
      - text: [unknown error, CUDA_ERROR_UNKNOWN, cudaErrorUnknown]
        regex: '(?:(?:CUDA|HIP)(?: driver| runtime)? [Ee]rror|cuda runtime error \(\d+\) |\[CUDA\]|Cuda failure(?: 999)?|error=(?:30|999) ):? ''?unknown error|CUDA_ERROR_UNKNOWN|cudaErrorUnknown'
        unless: 'cuInit|cudaGetDeviceCount|THCGeneral'
        role: vague
        specificity: 2
        candidates:
          - id: gpu-memory.exhausted
            check: nvidia-smi shows that the GPU is nearly full just before the error, and a smaller batch works
          - id: host.limit
            check: The job works with pin_memory=False and no CPU offload (WSL2 limits pinned memory)
            when: [wsl]
          - id: cuda.illegal-access
          - id: hardware.gpu-lost
            check: Windows reset the GPU; Event Viewer's System log has nvlddmkm or Display events at that time
            when: [wsl, windows]
        match:
          - "RuntimeError: CUDA error: unknown error"
        no_match:
          - "RuntimeError: upload failed: unknown error"

      - text: [unspecified launch failure, CUDA_ERROR_LAUNCH_FAILED, cudaErrorLaunchFailure, hipErrorLaunchFailure]
        role: vague
        specificity: 2
        title: a GPU kernel failed, and CUDA does not say why
        candidates:
          - id: cuda.illegal-access
          - id: hardware.gpu-lost
        match:
          - "RuntimeError: CUDA error: unspecified launch failure"

      - text: [the launch timed out and was terminated, CUDA_ERROR_LAUNCH_TIMEOUT, cudaErrorLaunchTimeout]
        role: vague
        specificity: 2
        title: a GPU kernel ran too long and the driver ended it
        fixes:
          - text: Use a GPU that has no display connected, or use a smaller batch so that kernels finish sooner
          - text: Raise the TdrDelay value in the Windows registry
            when: [wsl, windows]
        candidates:
          - id: hardware.gpu-lost
        match:
          - "RuntimeError: CUDA error: the launch timed out and was terminated"

      - text:
          - "error: context is destroyed"
          - CUDA_ERROR_CONTEXT_IS_DESTROYED
          - "CUDA error: invalid device context"
          - "CUDA driver error: invalid device context"
          - CUDA_ERROR_INVALID_CONTEXT
          - "CUDA error: device not ready"
          - "CUDA driver error: device not ready"
          - the MPS client has been terminated by the server
          - remote procedural call between the MPS server and the MPS client failed
          - HSA_STATUS_ERROR_EXCEPTION
        role: vague
        title: the process's GPU context is gone or unusable
        match:
          - "RuntimeError: CUDA error: context is destroyed"

      - text: "NVRM: Xid ("
        regex: 'Xid \((?:PCI:)?(?<pci>[^) ]+)[^)]*\): (?<xid>8|32|43|69)\b'
        role: warning
        title: the driver stopped this job's work on {pci} (Xid {xid})
        match:
          - "NVRM: Xid (PCI:0000:17:00): 43, pid=411, name=python, Ch 00000008"

  - id: cuda.launch-config
    title: a GPU kernel was launched with sizes that the GPU cannot run
    fallout: CUDA refused a call
    what: >-
      A kernel asked for a grid, block, register count or amount of on-chip shared memory beyond the
      GPU's limits, or for an empty grid. The GPU's main memory did not run out.
    why: >-
      Launch sizes depend on tensor shapes. Two of a grid's three dimensions have a limit of 65,535,
      and an empty tensor gives a grid of size zero. Kernels tuned for data center GPUs may need
      more shared memory than a smaller GPU has.
    check: It fails at once for the same input shape, and runs with a smaller one
    retry: "no"
    fixes:
      - text: Use a smaller batch, also in evaluation. Many kernels fail when the batch size times the heads or pixels is over 65,535
      - text: Look for an empty tensor at that line, such as a sample with no boxes or points, and skip it
      - text: To see the real failing line, run once with this setting
        command: export CUDA_LAUNCH_BLOCKING=1
    links:
      - https://github.com/pytorch/pytorch/issues/142228
      - https://github.com/facebookresearch/xformers/issues/845
    rules:
      - text:
          - invalid configuration argument
          - cudaErrorInvalidConfiguration
          - hipErrorInvalidConfiguration
          - too many blocks in cooperative launch
          - CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE
          - due to cluster misconfiguration
        regex: '(?i)cuda|\bhip'
        confidence: certain
        match:
          - "RuntimeError: CUDA error: invalid configuration argument"
        no_match:
          - "ValueError: invalid configuration argument 'depth'"

      - text: [too many resources requested for launch, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, cudaErrorLaunchOutOfResources]
        confidence: certain
        title: a GPU kernel needs more registers or threads than a block may have
        fixes:
          - text: In your own kernel, use fewer threads per block or add __launch_bounds__; otherwise upgrade its library
        match:
          - "RuntimeError: CUDA error: too many resources requested for launch"

      - text: "out of resource:"
        regex: 'out of resource: ?(?:(?<resource>shared memory|threads|tensor memory|registers)|\w+),? Required: ?(?<required>\d+),? Hardware limit: ?(?<limit>\d+)'
        only: exception
        specificity: 5
        confidence: certain
        title: a Triton kernel needs more {resource|shared memory} than this GPU has
        note: It needs {required} and the limit is {limit}.
        fixes:
          - text: Lower the kernel's block sizes or num_stages, or upgrade the library that it comes from
        match:
          - "triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 131072, Hardware limit: 101376. Reducing block sizes or `num_stages` may help."

      - text: [uses too much shared data, "OutOfResources: out of resource", Shared memory size limit exceeded]
        specificity: 4
        title: a GPU kernel needs more shared memory than this GPU has
        fixes:
          - text: Lower the kernel's block size or the head dimension
        match:
          - "jaxlib.xla_extension.XlaRuntimeError: RESOURCE_EXHAUSTED: Shared memory size limit exceeded: requested 131072, available: 101376"

      - text: ["CUDA error: invalid argument", "[CUDA]: invalid argument", "HIP error: invalid argument", ") : invalid argument", CUDA_ERROR_INVALID_VALUE, cudaErrorInvalidValue]
        only: exception
        role: vague
        confidence: possible
        title: CUDA refused an argument, most often a kernel's launch size
        candidates:
          - id: setup.arch-mismatch
          - id: host.limit
            check: The failing line pins memory, and the job works with pin_memory=False
        match:
          - "RuntimeError: CUDA error: invalid argument"

      - text: [canUse32BitIndexMath, must fit into 32-bit index math]
        only: exception
        title: a tensor is too large for a kernel's 32-bit indexes
        fixes:
          - text: Split the batch so that each tensor has fewer than 2^31 elements
        match:
          - "RuntimeError: input tensor must fit into 32-bit index math"

  - id: cuda.library-error
    title: a CUDA library call failed
    fallout: a CUDA library call failed
    what: cuBLAS, cuDNN or another GPU library returned an error, and the log shows nothing more specific.
    why: >-
      These libraries are often only the first to notice another problem: no memory is left for a
      handle or workspace, an earlier kernel failed, or LD_LIBRARY_PATH has a second copy of the
      library that does not match the framework.
    check: It also fails with enough free memory, with LD_LIBRARY_PATH unset, and with CUDA_LAUNCH_BLOCKING=1
    retry: same
    derails: true
    facts:
      - '(?<status>\b(?:CU|HIP|ROC)[A-Z]+_STATUS_[A-Z_]+|\bCUFFT_[A-Z_]+)'
    fixes:
      - text: Use rocBLAS instead of hipBLASLt, which does not support every AMD GPU
        command: export TORCH_BLAS_PREFER_HIPBLASLT=0
        when: hipblas
      - text: Give MIOpen a fresh cache on a local disk
        command: export MIOPEN_USER_DB_PATH=$(mktemp -d) MIOPEN_CUSTOM_CACHE_DIR=$(mktemp -d)
        when: miopen
      - text: Turn cuDNN's attention off, with torch.backends.cuda.enable_cudnn_sdp(False). If you have PyTorch 2.5.0, upgrade to 2.5.1
        when: cudnn-attention
      - text: Stop TensorFlow from taking all the GPU memory
        command: export TF_FORCE_GPU_ALLOW_GROWTH=true
        when: [tensorflow, tensorflow-words]
      - text: Stop JAX from taking most of the GPU memory
        command: export XLA_PYTHON_CLIENT_PREALLOCATE=false
        when: jax
      - text: "Install a PyTorch build whose CUDA supports this GPU: RTX 20 needs CUDA 10, RTX 30 and A100 need 11, RTX 40 and H100 need 11.8"
        when: kernel-did-not-run
        unless: [recent-torch, amd, jax, tensorflow]
      - text: Call .contiguous() on the layer's input, after any permute() or transpose()
        when: cudnn-refused
      - text: Give the layer float32 input, with x.float(), on the same GPU as its weights
        when: cudnn-bad-param
      - text: Use the libraries that came with the framework, not the system's
        command: unset LD_LIBRARY_PATH
        when: library-clash
        unless: [windows, amd]
      - text: Try a smaller batch. These libraries often give this error when the GPU memory is full
        unless: cudnn-attention
      - text: Look for a token id or label that is too large for its embedding or last layer. On the CPU, the error shows the bad value
        when: cublas-first-to-notice
        unless: [amd, jax, tensorflow]
      - text: Set torch.backends.cudnn.benchmark = False; if it still fails, set torch.backends.cudnn.enabled = False, which is slower
        when: [cudnn-refused, cudnn-bad-param, cudnn-failed]
        unless: [cudnn-attention, amd, jax, tensorflow]
      - text: Use the libraries that came with the framework, not the system's
        command: unset LD_LIBRARY_PATH
        unless: [windows, amd, cudnn-attention]
      - text: To see whether an earlier kernel failed, for example on a label or token id out of range, run once with this setting
        command: export CUDA_LAUNCH_BLOCKING=1
        unless: cudnn-attention
    links:
      - https://github.com/pytorch/pytorch/issues/53458
      - https://github.com/pytorch/pytorch/issues/119989
    rules:
      - text: [CUBLAS_STATUS_, CUDNN_STATUS_, CUSPARSE_STATUS_, CUSOLVER_STATUS_, CURAND_STATUS_, HIPBLAS_STATUS_, "cuFFT error: "]
        regex: '_STATUS_(?!SUCCESS)[A-Z]|cuFFT error: '
        unless: 'ALLOC_FAILED|ALLOCATION_FAILED'
        role: vague
        title: a GPU library failed with {status|an error}
        candidates:
          - id: gpu-memory.exhausted
            check: nvidia-smi shows that the GPU is nearly full just before the error, and a smaller batch works
          - id: cuda.device-assert
          - id: setup.abi-mismatch
            check: It fails at the first step, and runs with LD_LIBRARY_PATH unset
        match:
          - "RuntimeError: CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasSgemm( handle, opa, opb, m, n, k)`"
          - "RuntimeError: cuDNN error: CUDNN_STATUS_NOT_INITIALIZED"
          - "RuntimeError: cuFFT error: CUFFT_INTERNAL_ERROR"
        no_match:
          - "cudnnCreate returned CUDNN_STATUS_SUCCESS"
          - "RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"

      - text:
          - Unable to find a valid cuDNN algorithm
          - was unable to find an engine to execute this computation
          - Failed to get convolution algorithm
          - No algorithm worked
          - no valid convolution algorithms available
          - Failed to determine best cudnn convolution algorithm
          - DNN library initialization failed
          - Fail to find the dnn implementation
          - cuDNN Frontend error
          - cuDNN launch failure
          - "CuFFTError"
          - No execution plans support the graph
        only: exception
        role: vague
        title: cuDNN could not start, or found no way to run an operation
        candidates:
          - id: gpu-memory.exhausted
            check: nvidia-smi shows that the GPU is nearly full just before the error, and a smaller batch works
          - id: setup.abi-mismatch
            check: It fails at the first step, and runs with LD_LIBRARY_PATH unset
        match:
          - "RuntimeError: GET was unable to find an engine to execute this computation"

      - text:
          - cublas runtime error
          - cusolver error
          - cusparse runtime error
          - cuSolver internal error
          - cublasLt ran into an error
          - cuBLAS Error
          - cuDNN Error
          - cuDNN error
          - launch failed
          - Failed to create cublas handle
          - without BLAS support
          - miopenStatus
          - MIOpen Error
          - miopen::Exception
          - rocblas_status_
          - rocBLAS error
        regex: '(?i)blas|cusolver|cusparse|cudnn|miopen'
        unless: '(?i)alloc_?failed|ALLOCATION_FAILED|out of memory|resource allocation failed'
        only: exception
        role: vague
        specificity: -1
        last_resort: true
        candidates:
          - id: gpu-memory.exhausted
            check: The GPU is nearly full just before the error, and a smaller batch works
          - id: setup.arch-mismatch
        match:
          - "tensorflow.python.framework.errors_impl.InternalError: Blas GEMM launch failed : a.shape=(8, 4)"
          - "RuntimeError: miopenStatusUnknownError"

      - text:
          - operation not permitted when stream is capturing
          - operation failed due to a previous error during capture
          - CUDA_ERROR_STREAM_CAPTURE_
          - cudaErrorStreamCapture
          - capturing stream has unjoined work
          - depend on a capturing blocking stream
          - dependency created on uncaptured work
        role: vague
        retry: "no"
        title: an operation cannot be recorded in a CUDA graph
        fixes:
          - text: Turn graphs off with --enforce-eager
            when: [vllm]
          - text: Keep .item(), .cpu(), prints and data-dependent shapes out of the captured code, or turn graphs off
        match:
          - "RuntimeError: CUDA error: operation not permitted when stream is capturing"

      - text: ["CUDA error: ", "CUDA driver error: ", "HIP error: ", "cuda runtime error (", "Triton Error [", CUDARuntimeError, CUDADriverError]
        unless: '(?i)out.of.memory|ALLOC_FAILED|MemoryAllocation|driver shutting down|peer access|peer mapping|NCCL'
        only: exception
        role: vague
        specificity: -5
        last_resort: true
        confidence: possible
        title: a call to the GPU runtime failed
        match:
          - "RuntimeError: CUDA error: invalid resource handle"
        no_match:
          - "RuntimeError: CUDA error: out of memory"

signs:
  # TensorFlow and XLA print these on every start when both are loaded.
  - text: [Attempting to register factory for plugin, computation placer already registered]
    role: benign
    match:
      - "2024-03-01 10:00:00.1: E cuda_dnn.cc:9261] Unable to register cuDNN factory: Attempting to register factory for plugin cuDNN when one has already been registered"

  # PyTorch goes on to another algorithm.
  - text: [Plan failed with a cudnnException, Will attempt to recover by calling unfused cublas]
    role: benign
    match:
      - "conv.py:456: UserWarning: Plan failed with a cudnnException: CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR: cudnnFinalize Descriptor Failed cudnn_status: CUDNN_STATUS_NOT_SUPPORTED"

  # Destructors that run after the runtime has unloaded, at exit.
  - text: [driver shutting down, CUDA_ERROR_DEINITIALIZED, cudaErrorCudartUnloading]
    unless: '== cudaErrorCudartUnloading (?!.*driver shutting down)'
    role: benign
    match:
      - "[W CUDAGuardImpl.h:115] Warning: CUDA warning: driver shutting down (function destroyEvent)"

  - role: situation
    tag: hipblas
    when: cuda.library-error
    regex: '(?i)hipblas'
    match: "RuntimeError: CUDA error: HIPBLAS_STATUS_NOT_SUPPORTED when calling hipblasLtMatmul"
  - role: situation
    tag: miopen
    when: cuda.library-error
    regex: '(?i)miopen'
    match: "RuntimeError: miopenStatusInternalError"
  - role: situation
    tag: cudnn-attention
    when: cuda.library-error
    regex: 'cuDNN Frontend error|No execution plans support the graph|mha_graph'
    match: "RuntimeError: cuDNN Frontend error: No execution plans support the graph."
  - role: situation
    tag: kernel-did-not-run
    when: cuda.library-error
    regex: '_STATUS_(?:EXECUTION_FAILED|MAPPING_ERROR|ARCH_MISMATCH)|GPU program failed to execute|CUDNN_STATUS_(?:NOT_INITIALIZED|SUCCESS)|no valid convolution algorithms'
    match: "RuntimeError: cuDNN error: CUDNN_STATUS_EXECUTION_FAILED"
  # PyTorch has had this frame since 2.1, and its builds know every GPU before Blackwell.
  - role: situation
    tag: recent-torch
    when: cuda.library-error
    frames: ' in (?:_wrapped_call_impl|_engine_run_backward)\b'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/nn/modules/module.py", line 9, in _wrapped_call_impl
      RuntimeError: cuDNN error: CUDNN_STATUS_EXECUTION_FAILED
  - role: situation
    tag: cudnn-refused
    when: cuda.library-error
    regex: 'CUDNN_STATUS_NOT_SUPPORTED'
    match: "RuntimeError: cuDNN error: CUDNN_STATUS_NOT_SUPPORTED."
  - role: situation
    tag: cudnn-bad-param
    when: cuda.library-error
    regex: 'CUDNN_STATUS_BAD_PARAM'
    match: "RuntimeError: cuDNN error: CUDNN_STATUS_BAD_PARAM"
  - role: situation
    tag: cudnn-failed
    when: cuda.library-error
    regex: 'CUDNN_STATUS_(?:EXECUTION_FAILED|MAPPING_ERROR|INTERNAL_ERROR)|Unable to find a valid cuDNN algorithm'
    match: "RuntimeError: cuDNN error: CUDNN_STATUS_MAPPING_ERROR"
  - role: situation
    tag: library-clash
    when: cuda.library-error
    regex: 'CUBLAS_STATUS_INVALID_VALUE|unable to find an engine|CUDNN_STATUS_SUBLIBRARY'
    match: "RuntimeError: FIND was unable to find an engine to execute this computation"
  - role: situation
    tag: cublas-first-to-notice
    when: cuda.library-error
    regex: 'CUBLAS_STATUS_(?:NOT_INITIALIZED|EXECUTION_FAILED|INTERNAL_ERROR)'
    match: "RuntimeError: CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`"
  - role: situation
    tag: tensorflow-words
    when: cuda.library-error
    regex: 'Failed to get convolution algorithm|No algorithm worked|Fail to find the dnn implementation|Blas \w+ launch failed|cuDNN launch failure'
    match: "UnknownError: Failed to get convolution algorithm."

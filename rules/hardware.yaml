# Faults of the GPU and its links, as the job and the kernel log report them. The Xids that an
# application causes are in cuda.yaml.

causes:
  - id: hardware.ecc
    title: the GPU's memory has an uncorrectable error
    what: >-
      The GPU found memory corruption that its error-correcting code could not repair, and stopped the
      processes that used it. Nothing in the job caused this.
    why: >-
      Memory cells fail. The driver retires or remaps the bad row at the GPU's next reset, and until
      then the error can return. A GPU that cannot remap, or does so often, needs replacing.
    check: nvidia-smi -q -d ECC,ROW_REMAPPER shows uncorrectable errors or a pending remap
    retry: elsewhere
    explains: [cuda.illegal-access, cuda.context-lost, cuda.library-error, host.native-crash, setup.no-gpu, dist.timeout, dist.peer-died, dist.network]
    derails: true
    facts:
      - &watchdog-rank 'Rank (?<group_rank>\d+)\] (?:NCCL|Process group) watchdog thread terminated'
    fixes:
      - text: Resume from the last checkpoint on another node, with this line in the job script
        command: "#SBATCH --exclude={host}"
        when: slurm
      - text: Resume from the last checkpoint on another GPU or machine
        unless: slurm+host
      - text: Send the administrator the GPU's error counts. The GPU must be reset or replaced
        command: nvidia-smi -q -d ECC,ROW_REMAPPER,PAGE_RETIREMENT
        unless: rocm
    links:
      - https://docs.nvidia.com/deploy/a100-gpu-mem-error-mgmt/user-visible-statistics.html
      - https://docs.nvidia.com/deploy/xid-errors/analyzing-xid-catalog.html
    rules:
      - text: "NVRM: Xid ("
        regex: 'Xid \((?:PCI:)?(?<pci>[^) ]+)[^)]*\): (?<xid>48|64|94(?=,.*(?:RST: Yes|GSP-RISCV))|95|140|171|172)\b'
        role: ruling
        specificity: 1
        severe: true
        confidence: certain
        title: GPU {pci} has an uncorrectable memory error (Xid {xid})
        match:
          - "[90.1] NVRM: Xid (PCI:0000:4b:00): 48, pid=77, An uncorrectable double bit error (DBE) has been detected on GPU"
          - "NVRM: Xid (PCI:0000:4b:00): 94, pid=77, Contained: SM (0x1). RST: No, D-RST: Yes"
          - "NVRM: Xid (PCI:0000:4b:00): 94, GSP-RISCV instance 0 fatal error"
        no_match:
          - "NVRM: Xid (PCI:0000:4b:00): 94, pid=77, Contained: SM (0x1). RST: No, D-RST: No"

      # NVIDIA's catalogue asks only for a restart of the application. The rule above is more
      # specific, so that any sign that the card needs a reset decides the advice.
      - text: "NVRM: Xid ("
        regex: 'Xid \((?:PCI:)?(?<pci>[^) ]+)[^)]*\): (?<xid>94)\b'
        role: ruling
        severe: true
        confidence: certain
        title: GPU {pci} had a memory error that affected only one process (Xid 94)
        note: Xid 94 means that the error stopped only the process that used that memory. The GPU can still be used.
        retry: same
        fixes:
          - text: Restart the job from its last checkpoint. You can use the same GPU
          - text: If it happens again, send the administrator the GPU's error counts
            command: nvidia-smi -q -d ECC,ROW_REMAPPER
        match:
          - "NVRM: Xid (PCI:0000:4b:00 GPU-I:03): 94, pid=77, Contained: SM (0x1). RST: No, D-RST: No"

      - text: "NVRM: Xid ("
        regex: 'Xid \((?:PCI:)?(?<pci>[^) ]+)[^)]*\): (?<xid>63|92|156|157|160|161)\b'
        role: warning
        confidence: possible
        title: the memory of GPU {pci} is starting to fail (Xid {xid})
        match:
          - "NVRM: Xid (PCI:0000:4b:00): 63, pid=77, Row Remapper: New row marked for remapping, reset gpu to activate."

      - text: [uncorrectable ECC error encountered, CUDA_ERROR_ECC_UNCORRECTABLE, cudaErrorECCUncorrectable, hipErrorECCNotCorrectable]
        specificity: 8
        severe: true
        confidence: certain
        match:
          - "RuntimeError: CUDA error: uncorrectable ECC error encountered"
        no_match:
          - "| GPU  Name   Persistence-M | Bus-Id   Disp.A | Volatile Uncorr. ECC |"

      - text:
          - DCGM_FR_VOLATILE_DBE_DETECTED
          - DCGM_FR_ROW_REMAP_FAILURE
          - DCGM_FR_UNCONTAINED_ERROR
          - DCGM_FR_FAULTY_MEMORY
          - volatile double-bit ECC error(s) in GPU
          - had uncorrectable memory errors and row remapping failed
          - GPU had an uncontained error
          - faulty memory elements on GPU
          - Remapping Failure Occurred
          - uncorrectable hardware errors detected
        regex: 'DCGM_FR_|[1-9]\d* (?:volatile|faulty)|remapping failed|uncontained error|Occurred\s*: Yes|amdgpu.*[ }][1-9]\d* (?:new )?uncorrectable'
        match:
          - "        Remapping Failure Occurred        : Yes"
          - "amdgpu 0000:c1:00.0: amdgpu: 2 uncorrectable hardware errors detected in umc block"
          - "Detected 2 volatile double-bit ECC error(s) in GPU 5."
          - "GPU 5 had uncorrectable memory errors and row remapping failed."
        no_match:
          - "        Remapping Failure Occurred        : No"

      - text: (ERREVENT_ATHUB_INTERRUPT) detected
        severe: true
        title: an AMD GPU had an uncorrectable error
        match:
          - "amdgpu 0000:c1:00.0: amdgpu: uncorrectable hardware error(ERREVENT_ATHUB_INTERRUPT) detected!"

  - id: hardware.gpu-lost
    title: the GPU stopped answering
    fallout: a GPU needed recovery
    what: >-
      The driver lost contact with a GPU: it disappeared from the PCIe bus, its firmware stopped
      answering, or it is waiting for a reset.
    why: >-
      The usual causes are power delivery, heat, a poor slot or riser, and firmware or driver faults. The
      GPU stays unusable until it is reset or the machine restarts.
    check: nvidia-smi fails or lacks a GPU, or the kernel log has Xid 62, 79, 109, 119 or 120
    retry: elsewhere
    explains: [cuda.illegal-access, cuda.context-lost, cuda.library-error, host.native-crash, setup.no-gpu, setup.bad-device-index, dist.timeout, dist.peer-died, dist.network, job.hang]
    derails: true
    fixes:
      - text: Resume from the last checkpoint on another node, with this line in the job script
        command: "#SBATCH --exclude={host}"
        when: slurm
      - text: Restart the machine, or resume from the last checkpoint on another machine
        unless: slurm+host
      - text: Before the restart, save a report for the administrator
        command: sudo nvidia-bug-report.sh
        unless: [rocm, windows]
      - text: If it happens again under load, check the GPU's power and cooling, and that it is firmly in its slot
    links:
      - https://docs.nvidia.com/deploy/gpu-debug-guidelines/index.html
      - https://docs.nvidia.com/deploy/xid-errors/analyzing-xid-catalog.html
    rules:
      - text: "NVRM: Xid ("
        regex: 'Xid \((?:PCI:)?(?<pci>[^) ]+)[^)]*\): (?<xid>79)\b'
        role: ruling
        severe: true
        confidence: certain
        title: GPU {pci} fell off the bus (Xid 79)
        match:
          - "[5521.0] NVRM: Xid (PCI:0000:b1:00): 79, pid='<unknown>', name=<unknown>, GPU has fallen off the bus."

      - text: "NVRM: Xid ("
        regex: 'Xid \((?:PCI:)?(?<pci>[^) ]+)[^)]*\): (?<xid>46|62|109|110|119|120|143|158)\b'
        role: ruling
        severe: true
        title: GPU {pci} stopped answering and needs a reset (Xid {xid})
        match:
          - "NVRM: Xid (PCI:0000:b1:00): 119, pid=90, name=python, Timeout waiting for RPC from GSP0!"

      - text: fallen off the bus
        severe: true
        confidence: certain
        title: a GPU fell off the bus
        match:
          - "NVRM: GPU 0000:b1:00.0: GPU has fallen off the bus."

      - text:
          - GPU is lost
          - NVMLError_GpuIsLost
          - NVML_ERROR_GPU_IS_LOST
          - GPU requires reset
          - NVML_ERROR_RESET_REQUIRED
          - Unable to determine the device handle for GPU
          - Unable to determine the device handle for gpu
          - RmInitAdapter failed
        specificity: 8
        match:
          - "Unable to determine the device handle for GPU0000:65:00.0: Unknown Error"
          - "pynvml.NVMLError_GpuIsLost: GPU is lost"

      - text: nvmlDeviceGetHandleByIndex(
        regex: 'nvmlDeviceGetHandleByIndex\((?<gpu>\d+)\) failed: Unknown Error'
        specificity: 8
        title: GPU {gpu} does not answer the driver
        match:
          - "torch.distributed.DistBackendError: NCCL error: ncclSystemError Last error: nvmlDeviceGetHandleByIndex(3) failed: Unknown Error"

      - text: [HW Exception by GPU node, ": GPU reset begin", "amdgpu_job_timedout", " timeout, signaled seq=", ": device lost from bus"]
        severe: true
        title: an AMD GPU hung or was reset
        candidates:
          - id: cuda.illegal-access
            check: It hangs in the same operation each time, on any GPU
        match:
          - "HW Exception by GPU node-1 (Agent handle: 0x5a10) reason :GPU Hang"
          - "amdgpu 0000:41:00.0: GPU reset begin!"
          - "amdgpu 0000:41:00.0: amdgpu: ring comp_1.0.0 timeout, signaled seq=70, emitted seq=72"

      - text: "NVRM: Xid ("
        regex: 'Xid \((?:PCI:)?(?<pci>[^) ]+)[^)]*\): (?<xid>154)\b'
        unless: 'to 0x0 \(None\)'
        role: vague
        severe: true
        title: GPU {pci} needs recovery after an earlier fault (Xid 154)
        match:
          - "NVRM: Xid (PCI:0000:b1:00): 154, GPU recovery action changed from 0x0 (None) to 0x1 (GPU Reset Required)"

  - id: hardware.nvlink
    title: the NVLink fabric between GPUs failed
    what: A link or switch between GPUs reported an error, or the service that sets up the switches is not running.
    why: >-
      Links fail like any cable or connector. On NVSwitch machines CUDA does not start until
      nvidia-fabricmanager has configured the switches. Its version must be the same as the
      driver's, and an automatic upgrade can make them differ.
    check: nvidia-smi nvlink -e shows errors, or the kernel log has Xid 74 or a fatal SXid
    retry: elsewhere
    explains: [cuda.illegal-access, cuda.context-lost, cuda.library-error, host.native-crash, setup.no-gpu, dist.timeout, dist.peer-died, dist.network, job.hang]
    derails: true
    facts:
      - *watchdog-rank
    fixes:
      - text: Run on another node, with this line in the job script
        command: "#SBATCH --exclude={host}"
        when: slurm
      - text: Run on another machine until this one is repaired
        unless: slurm+host
      - text: Send the administrator the links' state and error counts
        command: nvidia-smi nvlink -s; nvidia-smi nvlink -e
    links:
      - https://docs.nvidia.com/deploy/xid-errors/analyzing-xid-catalog.html
      - https://github.com/pytorch/pytorch/issues/35710
    rules:
      - text: "NVRM: Xid ("
        regex: 'Xid \((?:PCI:)?(?<pci>[^) ]+)[^)]*\): (?<xid>74|136|14[4-9]|150|155)\b'
        unless: '(?i)\bnon-?fatal'
        role: ruling
        severe: true
        confidence: certain
        title: an NVLink of GPU {pci} failed (Xid {xid})
        match:
          - "NVRM: Xid (PCI:0000:07:00): 74, pid=12, NVLink: fatal error detected on link 2"
        no_match:
          - "NVRM: Xid (PCI:0000:07:00): 145, RLW_RXPIPE Nonfatal XC0 i0 Link 01"

      - text: "SXid (PCI:0"
        regex: 'SXid \(PCI:(?<pci>[^)]+)\): (?<sxid>\d+), Fatal'
        role: ruling
        severe: true
        confidence: certain
        title: NVSwitch {pci} had a fatal error (SXid {sxid})
        match:
          - "nvidia-nvswitch2: SXid (PCI:0000:c4:00.0): 20034, Fatal, Link 11 LTSSM Fault Up"
        no_match:
          - "nvidia-nvswitch2: SXid (PCI:0000:c4:00.0): 12028, Non-fatal, Link 11 egress non-posted PRIV error"

      - text: [uncorrectable NVLink error, CUDA_ERROR_NVLINK_UNCORRECTABLE, cudaErrorNvlinkUncorrectable]
        specificity: 8
        severe: true
        confidence: certain
        match:
          - "RuntimeError: CUDA error: uncorrectable NVLink error detected during the execution"

      - text: [Invalid access of peer GPU memory over nvlink, CUDA_ERROR_CONTAINED, cudaErrorContained]
        specificity: 8
        title: an access to another GPU's memory over NVLink failed
        candidates:
          - id: hardware.ecc
          - id: cuda.illegal-access
        match:
          - "RuntimeError: CUDA error: Invalid access of peer GPU memory over nvlink or a hardware error"

      - text: [system not yet initialized, CUDA_ERROR_SYSTEM_NOT_READY, cudaErrorSystemNotReady]
        regex: '(?i)cuda|\b802\b'
        specificity: 8
        title: CUDA cannot start because the NVSwitch fabric is not ready
        fixes:
          - text: Check that the fabric manager is running, at exactly the driver's version
            command: systemctl status nvidia-fabricmanager
        match:
          - "RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized"

      - text: Failed to bind NVLink SHARP (NVLS) Multicast memory
        unless: out of memory
        specificity: 8
        title: the NVSwitch fabric is not working
        fixes:
          - text: Until the fabric manager is restarted, run without NVLink multicast
            command: export NCCL_NVLS_ENABLE=0
        match:
          - "torch.distributed.DistBackendError: NCCL error. Last error: Failed to bind NVLink SHARP (NVLS) Multicast memory of size 2097152 : CUDA error 1 'invalid argument'."

      - text: ["'s NvLink link ", NvLink errors on GPU, Detected fatal NvSwitch SXID, DCGM_FR_NVLINK_DOWN, DCGM_FR_NVLINK_ERROR_CRITICAL]
        regex: 'is currently down|\(should be 0\)|SXID|DCGM_FR_'
        title: DCGM found a fault in an NVLink
        match:
          - "GPU 2's NvLink link 7 is currently down"

signs:
  # Xid 45 is the driver clearing up after a process that was killed or had already faulted.
  - text: "NVRM: Xid ("
    regex: 'Xid \([^)]*\): 45\b'
    role: benign
    match:
      - "NVRM: Xid (PCI:0000:07:00): 45, pid=12, name=python, Ch 00000010"

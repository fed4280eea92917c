# What `rerail doctor` sees for itself. A check in src/doctor names the event, and gets its cause and
# fixes from here. The check adds any fix that depends on what it found.
causes:
  - id: cuda.context-lost
    rules:
      - event: under-wsl
        fixes:
          - text: "If you get 'CUDA error: unknown error', turn off pin_memory and offloading"
          - text: Give WSL more memory in .wslconfig
      - event: computation-raised
        fixes:
          - text: Try another GPU. If that one works, report this GPU as broken

  - id: dist.network
    rules:
      - event: bad-interface

  - id: dist.port-in-use
    rules:
      - event: port-taken
        fixes:
          - text: Choose another port, with MASTER_PORT or torchrun --master-port

  - id: dist.rendezvous
    rules:
      - event: bad-master-port
        fixes:
          - text: Use a port number from 1024 to 65535
            command: export MASTER_PORT=29500
      - event: bad-rank-or-size
        fixes:
          - text: Let the launcher set this variable. Ranks are numbered from 0
      - event: master-is-loopback
        fixes:
          - text: Set MASTER_ADDR to the first node's host name, on every node
      - event: master-not-set
        fixes:
          - text: Set the missing variable, unless the script sets it. Or start the job with torchrun
      - event: world-size-not-set
        fixes:
          - text: If the rank is left over from an earlier job, unset it
            command: unset RANK LOCAL_RANK

  - id: gpu-memory.neighbor
    rules:
      - event: card-occupied
        fixes:
          - text: Find a free GPU, and choose it with CUDA_VISIBLE_DEVICES
            command: nvidia-smi
          - text: Or make the job wait for free memory, with rerail run --wait-for-memory
      - event: no-room-to-compute
        fixes:
          - text: See which processes use the GPU
            command: nvidia-smi

  - id: hardware.ecc
    rules:
      - event: remap-failed
        fixes:
          - text: Use another GPU, and report this one for replacement
      - event: retirement-pending
        fixes: &reset
          - text: Use another node or GPU, and tell its administrator
          - text: As root, with the GPUs idle, reset them or reboot
            command: nvidia-smi --gpu-reset
      - event: remap-pending
        fixes: *reset
      - event: ecc-errors-counted
        fixes: *reset

  - id: hardware.gpu-lost
    rules:
      - event: cuda-start-timed-out
        fixes: *reset
      - event: card-lost
        fixes: *reset
      - event: nvml-timed-out
        fixes:
          - text: If the driver is only slow, allow more time
            command: rerail doctor --timeout 5m
          - text: Use another node or GPU, and tell its administrator
          - text: As root, with the GPUs idle, reset them or reboot
            command: nvidia-smi --gpu-reset

  - id: hardware.nvlink
    rules:
      - event: fabric-not-ready
        fixes:
          - text: Check that the fabric manager is running
            command: systemctl status nvidia-fabricmanager

  - id: host.disk-full
    rules:
      - event: disk-low

  - id: host.limit
    rules:
      - event: open-files-low
      - event: locked-memory-low
        fixes:
          - text: Remove the limit on locked memory (in Docker, with --ulimit memlock=-1)
            command: ulimit -l unlimited

  - id: host.native-crash
    rules:
      - event: libcuda-crashed
        fixes:
          - text: Reinstall the NVIDIA driver
      - event: python-crashed
        fixes:
          - text: Reinstall torch, in a fresh environment if you can

  - id: host.oom
    rules:
      - event: memory-low

  - id: host.shm
    rules:
      - event: shm-low

  - id: job.hang
    rules:
      - event: computation-timed-out
        fixes:
          - text: Allow more time. If it still hangs, report the GPU as broken
            command: rerail doctor --timeout 10m

  - id: setup.arch-mismatch
    rules:
      - event: kernels-missing
        fixes:
          - text: Install a torch that was built for this GPU

  - id: setup.bad-device-index
    rules:
      - event: bad-visible-devices
        fixes:
          - text: Name each GPU once, by its number from 0 or its UUID
            command: nvidia-smi -L
      - event: more-ranks-than-gpus
        fixes:
          - text: Start one rank for each GPU, as with torchrun --nproc-per-node gpu

  - id: setup.driver-mismatch
    rules:
      - event: libcuda-mismatched
        fixes:
          - text: Remove any 'stubs' or 'compat' folder from LD_LIBRARY_PATH
          - text: If the driver was just upgraded, reboot
      - event: driver-mismatched
        fixes:
          - text: Reboot. An upgrade replaced the libraries while the old driver was still loaded
          - text: In a container, remove the driver libraries that the image has
      - event: driver-too-old

  - id: setup.missing-library
    rules:
      - event: libcuda-missing
        fixes:
          - text: In a container, set NVIDIA_DRIVER_CAPABILITIES=compute,utility
          - text: Check whether the system can find libcuda
            command: ldconfig -p | grep libcuda

  - id: setup.missing-module
    rules:
      - event: torch-missing

  - id: setup.no-gpu
    rules:
      - event: driver-not-loaded
        fixes:
          - text: Load the driver as root. After a kernel upgrade, reinstall the driver first
            command: modprobe nvidia
      - event: gpu-not-offered
        fixes:
          - text: If this is a container, start it with the GPUs (docker run --gpus all, apptainer --nv)
          - text: Under Slurm, ask for a GPU with --gpus. Otherwise install the driver
      - event: no-nvidia-gpu
        fixes:
          - text: On a cluster, run this on a GPU node
            command: srun --gpus 1 rerail doctor
      - event: cuda-cannot-start
        fixes:
          - text: After a suspend, reload the nvidia_uvm module as root, or reboot
          - text: If this is a container, start it with the GPUs (docker run --gpus all, apptainer --nv)
      - event: nvml-failed
        fixes:
          - text: If this is a container that had GPUs before, restart it
          - text: See what the driver says
            command: nvidia-smi
      - event: gpus-denied
        fixes:
          - text: Under Slurm, ask for a GPU
            command: srun --gpus 1 rerail doctor
      - event: gpus-hidden
        fixes:
          - text: To use the GPUs, unset the variable
            command: unset CUDA_VISIBLE_DEVICES
      - event: torch-without-cuda
        fixes:
          - text: Install a CUDA build of torch instead
      - event: torch-finds-no-gpu
        fixes:
          - text: Check CUDA_VISIBLE_DEVICES and the container's GPUs

  - id: setup.no-nccl
    rules:
      - event: nccl-missing
        fixes:
          - text: Install a Linux CUDA build of torch, or use the gloo backend

  - id: setup.version-mismatch
    rules:
      - event: import-raised
        fixes:
          - text: Reinstall torch, in a fresh environment if you can

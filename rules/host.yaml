# The machine's own resources, and deaths by signal as each launcher and shell words them.

causes:
  - id: host.oom
    title: the machine ran out of RAM
    fallout: a process was killed or ran out of RAM
    what: >-
      The job used more host memory than the machine, container or allocation has. An allocation failed,
      or the kernel or scheduler killed a process. This is not GPU memory.
    why: >-
      Every rank loads its own copy of the model and the dataset, and every loader worker gradually copies
      the Python objects that it reads. Loading or saving a checkpoint and CPU offload cause peaks. The
      kernel's SIGKILL leaves no traceback, so the log may show only that a process vanished.
    check: The kernel log or the scheduler's accounting shows an out-of-memory kill at that time
    retry: same
    explains: [data.worker-died, dist.peer-died]
    facts:
      - 'exitcode: -9\) local_rank: (?<local_rank>\d+) \(pid: (?<pid>\d+)'
      - 'exitcode +: -9 \(pid: (?<pid>\d+)'
      - '\(SIGKILL\) received by PID (?<pid>\d+)'
      - 'process (?<local_rank>\d+) terminated with signal'
      - '[Pp]rocess rank (?<rank>\d+) with PID \S+ on node (?<host>\S+) exited'
      - '\brank (?<rank>\d+) died from signal'
      - 'srun: error: (?<host>[\w.-]+): tasks? (?:(?<task>\d+):)?'
      - 'line \d+: +(?<pid>\d+) Killed'
      - '(?:Child process with PID|worker \(pid|Kill(?:ed)? process) (?<pid>\d+)'
    fixes:
      - text: Load 16-bit weights directly onto the GPU, with dtype and device_map. RAM ran out while the model was loading, and every rank makes its own copy in RAM
        when: loading+transformers
      - text: Ask for more RAM with sbatch's --mem. This shows how much the job used
        command: sacct -j {slurm_job} -o JobID,State,ReqMem,MaxRSS
        when: slurm
      - text: Ask for more RAM with sbatch's --mem. This shows how much the job used
        command: sacct -S now-2days -o JobID,JobName,State,ReqMem,MaxRSS
        when: slurm
      - text: Ask for more memory, with -l mem= for qsub or -M and rusage[mem=] for bsub
        when: [pbs, lsf]
      - text: Raise the container's resources.limits.memory
        when: kubernetes
      - text: Raise memory= in .wslconfig, then run wsl --shutdown
        when: wsl
      - text: Offload less to the CPU (offload_optimizer, offload_param), or offload to NVMe
        when: deepspeed
      - text: Use fewer loader workers
        command: --dataloader_num_workers 0
        when: trainer
        unless: loading
      - text: Lower num_workers and prefetch_factor, and read samples from disk as they are needed
        unless: [trainer, vllm, loading]
      - text: If the job dies while loading the model, load the model in 16 bits, on one rank at a time, or on a machine with more RAM
        unless: loading+transformers
      - text: If memory grows with each step, look for lists and caches that keep tensors; store loss.item(), not the loss
        unless: [loading, climbed_to_bytes]
      - text: Check the kernel log for an out-of-memory kill
        command: sudo dmesg -T | grep -i 'out of memory'
        when: sigkill
        unless: [slurm, pbs, lsf, kubernetes]
    links:
      - https://docs.ray.io/en/latest/core/scheduling/ray-oom-prevention.html
      - https://www.ibm.com/docs/en/SSWRJV_10.1.0/lsf_command_ref/bsub.__m.1.html
    rules:
      - text:
          - oom_kill event
          - oom-kill event
          - Exceeded job memory limit
          - Exceeded step memory limit
          - exceeded memory limit
          - exceeded virtual memory limit
          - ": Out Of Memory"
        regex: 'Detected [1-9]\d* oom.kill event|Exceeded (?:job|step) memory limit(?! at some point)|exceeded (?:virtual )?memory limit \(\d+ > \d+\)|srun: error: .*: Out Of Memory'
        role: ruling
        severe: true
        confidence: certain
        title: Slurm killed the job for using more RAM than it asked for
        match:
          - "slurmstepd: error: Detected 2 oom_kill events in StepId=81.0. Some of the step tasks have been OOM Killed."
          - "srun: error: gpu12: task 3: Out Of Memory"
          - "slurmstepd: error: Job 81 exceeded memory limit (8400000 > 8192000), being killed"
        no_match:
          - "slurmstepd: error: Exceeded step memory limit at some point."

      - text: [OUT_OF_MEMORY, " OUT_OF_ME+"]
        regex: '(?:State[:=] ?|Failed, |^\d[\w.]*[ |].*[ |])OUT_OF_ME(?:MORY\b|\+)'
        unless: '(?i)cuda|error|vulkan'
        role: ruling
        confidence: certain
        title: Slurm killed the job for using more RAM than it asked for
        match:
          - "State: OUT_OF_MEMORY (exit code 0)"
        no_match:
          - "failed to allocate 2G from device: CUDA_ERROR_OUT_OF_MEMORY"

      - text:
          - TERM_MEMLIMIT
          - "TERM_SWAP: job"
          - "PBS: job killed: "
          - Cgroup mem limit exceeded
          - Cgroup memsw limit exceeded
          - has exceeded memory allocation
          - "Job exceeded a memory resource limit"
          - "Job exceeded resource mem"
          - "Job exceeded resource vmem"
          - Please use an instance type with more memory
          - gone over cgroup memory limit
          - exceeds job hard limit
        regex: 'TERM_MEMLIMIT|TERM_SWAP|job killed: (?:p?v?mem|swap)\b|Cgroup mem|memory allocation|memory resource limit|resource v?mem|with more memory|cgroup memory limit|hard limit "h_(?:vmem|rss)'
        role: ruling
        severe: true
        confidence: certain
        title: the scheduler killed the job for using more RAM than it asked for
        match:
          - "TERM_MEMLIMIT: job killed after reaching LSF memory usage limit."
          - "=>> PBS: job killed: mem 9000000kb exceeded limit 8388608kb"
        no_match:
          - "=>> PBS: job killed: walltime 3620 exceeded limit 3600"

      - text: OOMKilled
        unless: '(?i)OOMKilled"?\s*[:=]\s*false'
        role: ruling
        severe: true
        confidence: certain
        title: the container was killed for exceeding its memory limit
        keep_general: true
        fixes:
          - text: Raise the limit with docker run --memory
            when: docker
            unless: kubernetes
        match:
          - "      Reason:       OOMKilled"
        no_match:
          - '    "OOMKilled": false,'

      - text: ["Out of memory: Kill", invoked oom-killer, "oom-kill:constraint=", killed by the OOM killer]
        any_case: true
        unless: 'causes include|root causes|(?i:\b(?:may|might|could|possibly|likely|if)\b)'
        role: ruling
        severe: true
        confidence: certain
        title: the kernel killed a process because RAM ran out
        match:
          - "[7710.2] Out of memory: Killed process 5120 (python) total-vm:91000000kB, anon-rss:62000000kB"
          - "Memory cgroup out of memory: Kill process 5120 (python) score 990 or sacrifice child"
        no_match:
          - "Some common causes include: (1) the process was killed by the OOM killer"

      - text:
          - killed due to the node running low on memory
          - killed due to memory pressure (OOM)
          - RayOutOfMemoryError
          - ray.exceptions.OutOfMemoryError
        specificity: 8
        confidence: certain
        title: Ray killed a worker because its node was low on RAM
        fixes:
          - text: Run fewer tasks at once on a node, by raising each one's num_cpus or memory
        match:
          - "ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory."

      - text:
          - tried to allocate more memory than is available
          - crashed after using all available RAM
        match:
          - "Your notebook tried to allocate more memory than is available. It has restarted."

      - text: ["DefaultCPUAllocator: can't allocate memory", "DefaultCPUAllocator: not enough memory", "Torch: not enough memory"]
        regex: '(?:you tried to allocate (?<requested_bytes>\d+ ?(?:bytes|GB))|memory(?!: you tried to allocate \d))'
        specificity: 5
        confidence: certain
        title: PyTorch could not allocate a tensor in RAM
        fixes:
          - text: Look for lists and caches that keep tensors from each step. The request was only {requested_bytes}, so RAM was already full
            when: requested_bytes<256M
            unless: loading
          - text: Look at that line for an unintended broadcast, or use smaller batches. It asked for one tensor of {requested_bytes}
            when: requested_bytes>=8G
          - text: Load the model in 16 bits, directly onto the GPU, or use a machine with more RAM
            when: loading
          - text: Lower the batch size and num_workers, or give the job more RAM
            unless: [loading, requested_bytes>=8G]
          - text: Enlarge the paging file (System, Advanced, Performance, Virtual memory)
            when: windows
        match:
          - "RuntimeError: [enforce fail at alloc_cpu.cpp:117] err == 0. DefaultCPUAllocator: can't allocate memory: you tried to allocate 64000000000 bytes. Error code 12 (Cannot allocate memory)"

      - text: MemoryError
        regex: '^(?:[\w.]+\.)?(?:_?Array|Arrow)?MemoryError\b'
        unless: '(?i)cuda|\bgpu|\bhip|\brmm|cuMemAlloc|for the cache'
        only: exception
        keep_general: true
        fixes:
          - text: Do not hold the whole array in RAM; load it in batches, with np.memmap, or as float32 or uint8
            when: numpy-array
        match:
          - "numpy._core._exceptions._ArrayMemoryError: Unable to allocate 74.5 GiB for an array with shape (100000, 100000) and data type float64"
          - |
            Traceback (most recent call last):
              File "prepare.py", line 8, in <module>
                rows = handle.read()
            MemoryError
        no_match:
          - "torch.OutOfMemoryError: CUDA out of memory."
          - "MemoryError: std::bad_alloc: out_of_memory: CUDA error at cuda_memory_resource.hpp"

      - text: [paging file is too small, "[WinError 1455]", "error code: <1455>", os error 1455, "[WinError 8]"]
        specificity: 8
        confidence: certain
        title: Windows ran out of RAM and paging file
        fixes:
          - text: Enlarge the paging file (System, Advanced, Performance, Virtual memory)
          - text: Lower num_workers, since each worker loads the GPU libraries again
        match:
          - 'OSError: [WinError 1455] The paging file is too small for this operation to complete. Error loading "cudnn_cnn_infer64_8.dll" or one of its dependencies.'

      - text:
          - Cannot allocate memory
          - "[Errno 12] "
          - std::bad_alloc
          - bad allocation
          - "(-4:Insufficient memory)"
          - "C error: out of memory"
        unless: '(?i)cuda error|\brmm|thrust::|ibv_|static TLS|shared memory|/dev/shm|</torch_'
        only: exception
        specificity: 2
        match:
          - "OSError: [Errno 12] Cannot allocate memory"
          - "terminate called after throwing an instance of 'std::bad_alloc'"
        no_match:
          - "ImportError: libgomp.so.1: cannot allocate memory in static TLS block"

      - text:
          - "fork: Cannot allocate memory"
          - "memory allocation of "
          - "LLVM ERROR: out of memory"
          - "virtual memory exhausted"
          - cannot allocate memory for thread-local data
          - Memory allocation still failed after
          - Killed signal terminated program
          - "std::bad_alloc"
        regex: '^(?!.*memory allocation of )|memory allocation of \d+ bytes failed'
        unless: '(?i)cuda|\brmm|thrust::'
        match:
          - "memory allocation of 17179869184 bytes failed"
          - "c++: fatal error: Killed signal terminated program cc1plus"

      - text: "killed by signal: Killed"
        role: vague
        specificity: 5
        title: a loader worker was killed, most likely for using too much RAM
        fixes:
          - text: Use fewer loader workers, or give the job more RAM
            unless: trainer
          - text: Use fewer loader workers, or give the job more RAM
            command: --dataloader_num_workers 0
            when: trainer
          - text: Keep the dataset's index in NumPy or Arrow arrays. Over time, each worker makes its own copy of a Python list
        match:
          - "RuntimeError: DataLoader worker (pid 812) is killed by signal: Killed."

      - text:
          - "exitcode: -9)"
          - "exitcode  : -9 "
          - "exitcode : -9 "
          - (SIGKILL) received
          - with signal SIGKILL
          - exited on signal 9
          - died from signal 9
          - "KILLED BY SIGNAL: 9"
          - "Killed (signal 9)"
          - return code = -9
          - <Signals.SIGKILL
          - "with code -9"
          - "exit code -9"
          - "exit code: -9"
          - "exit status -9"
          - "exit code 137"
          - "exit code: 137"
          - "exit status 137"
          - "with code 137"
          - "SIGKILL(-9)"
          - terminated by signal 9
          - "killed     "
          - 已杀死
          - Killed
        regex: '(?:zsh:|\d) killed {5}|已杀死(?:\s*$|\s{2})|(?:code|status) *[:=]? (?:-9|137)\b|\(SIGKILL\) received|signal SIGKILL|(?i:signal):? 9\b|Signals\.SIGKILL|SIGKILL\(-9|(?:^|[\]|])\s*Killed(?:: 9)?\s*$|\b\d+ Killed(?:\s{2}|\s*$| \S*(?:python|run\b))|^\[\d+\][+-]?\s+Killed\s|srun: error: .*: Killed\b'
        role: vague
        death: true
        title: a process was killed with SIGKILL, most often for using too much RAM
        note: The log does not say who sent the signal.
        candidates:
          - id: job.cancelled
            check: The kernel log shows no memory kill, and a person or supervisor sent kill -9
        match:
          - "E0301 10:00:00.000000 88 api.py:869] failed (exitcode: -9) local_rank: 2 (pid: 97) of binary: /env/bin/python"
          - "  exitcode  : -9 (pid: 97)"
          - "torch.multiprocessing.spawn.ProcessExitedException: process 1 terminated with signal SIGKILL"
          - "mpirun noticed that process rank 5 with PID 0 on node gpu3 exited on signal 9 (Killed)."
          - "[2024-03-01 10:00:00,000] [ERROR] [launch.py:325:sigkill_handler] ['python', 'train.py'] exits with return code = -9"
          - "subprocess.CalledProcessError: Command '['python', 'train.py']' died with <Signals.SIGKILL: 9>."
          - "[rank: 1] Child process with PID 97 terminated with code -9. Forcefully terminating all other processes to avoid zombies"
          - "job.sh: line 9:  4410 Killed                  python train.py"
          - "srun: error: gpu3: task 1: Killed"
          - Killed
          - "zsh: killed     python train.py"
        no_match:
          - "sample 12: Killed by the frost, the vines never grew back"
          - "Killed 3 stale workers"

      - text: [killed by SIGKILL by OOM killer, "(1) the process was killed by the OOM killer", Kernel died, DeadKernelError]
        only: exception
        role: symptom
        confidence: possible
        title: a worker disappeared, which most often means that it used too much RAM
        candidates:
          - id: host.native-crash
        match:
          - "ray.exceptions.RayActorError: The actor died. Potential root causes: (1) The process is killed by SIGKILL by OOM killer due to high memory usage."

      # XLA's allocator for a device says "while trying to allocate", and CuPy's goes on in brackets.
      - text: "RESOURCE_EXHAUSTED: Out of memory allocating"
        regex: 'allocating (?<requested_bytes>\d+) bytes\.'
        specificity: 2
        title: XLA could not allocate an array in RAM
        match:
          - "jaxlib.xla_extension.XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory allocating 68719476736 bytes."

      - text: ObjectStoreFullError
        only: exception
        title: Ray's object store is full
        fixes:
          - text: Delete references to objects that you no longer need, or raise object_store_memory in ray.init()
        match:
          - "ray.exceptions.ObjectStoreFullError: Failed to put object 00ff in object store because it is full."

  - id: host.shm
    title: shared memory (/dev/shm) is too small or full
    fallout: a process lost access to shared memory
    what: The job could not get space in /dev/shm, which loader workers and NCCL use to pass data between processes.
    why: >-
      By default, Docker and Kubernetes give a container only 64 MB of shared memory, and a few
      batches fill that. Killed jobs can also leave files there. A process that needs more when it
      is full gets a bus error.
    check: df -h /dev/shm shows it small or full while the job runs
    retry: "no"
    explains: [data.worker-died, dist.network, host.native-crash]
    facts:
      - 'exitcode: -7\) local_rank: (?<local_rank>\d+) \(pid: (?<pid>\d+)'
      - 'exitcode +: -7 \(pid: (?<pid>\d+)'
      - '\(SIGBUS\) received by PID (?<pid>\d+)'
      - 'process (?<local_rank>\d+) terminated with signal'
      - '[Pp]rocess rank (?<rank>\d+) with PID \S+ on node (?<host>\S+) exited'
      - 'srun: error: (?<host>[\w.-]+): tasks? (?:(?<task>\d+):)?'
    fixes:
      - text: In Docker, start the container with --shm-size=16g or --ipc=host
        unless: [kubernetes, slurm, pbs, lsf, windows]
      - text: "On Kubernetes, mount an emptyDir with medium: Memory at /dev/shm"
        when: kubernetes
      - text: Lower num_workers and prefetch_factor, so that the job needs less shared memory
        unless: nccl-segment
      - text: Or stop NCCL from using shared memory, which can be slower
        command: export NCCL_SHM_DISABLE=1
        when: nccl-segment
      - text: See the size of /dev/shm and what fills it
        command: df -h /dev/shm; ls -l /dev/shm
        unless: windows
    links:
      - https://github.com/pytorch/pytorch/issues/5040
      - https://github.com/NVIDIA/Megatron-LM/issues/878
    rules:
      - text: [Unexpected bus error encountered in worker, "killed by signal: Bus error"]
        specificity: 5
        title: a loader worker ran out of shared memory
        match:
          - "ERROR: Unexpected bus error encountered in worker. This might be caused by insufficient shared memory (shm)."
          - "RuntimeError: DataLoader worker (pid 70) is killed by signal: Bus error."

      - text: [No space left on device, "[Errno 28] "]
        regex: '/dev/shm|</torch_|shared.memory|\bshm\b|/psm_'
        specificity: 8
        confidence: certain
        match:
          - "RuntimeError: unable to write to file </torch_51_2290_4>: No space left on device (28)"
          - "RuntimeError: unable to allocate shared memory(shm) for file </torch_51_2290_4>: No space left on device (28)"

      - text: No space left on device
        frames: 'multiprocessing[/\\](?:synchronize|shared_memory|heap)\.py|_share_f\w+_cpu_|_new_shared'
        specificity: 7
        match:
          - |
            Traceback (most recent call last):
              File "/usr/lib/python3.11/multiprocessing/synchronize.py", line 57, in __init__
                sl = self._semlock = _multiprocessing.SemLock(
            OSError: [Errno 28] No space left on device

      - text:
          - Error while creating shared memory segment
          - failed to extend /dev/shm
          - failed to create shared memory file
          - unable to write to file </torch_
          - unable to allocate shared memory
          - unable to resize file </torch_
          - posix_fallocate failed
          - Couldn't open shared file mapping
          - "exceeds /dev/shm size"
        unless: 'Too many open files|<1455>'
        specificity: 6
        severe: true
        match:
          - "gpu1:70:70 [0] misc/shmutils.cc:72 NCCL WARN Error: failed to extend /dev/shm/nccl-a1B2c3 to 9637892 bytes"

      # The rank that was to make the segment failed to, or cannot be seen from this one.
      - text: Error while attaching to shared memory segment
        specificity: 6
        detail: 1
        severe: true
        title: NCCL could not open another rank's shared memory
        fixes:
          - text: If /dev/shm has free space, let NCCL work without it
            command: export NCCL_SHM_DISABLE=1
        match:
          - "gpu1:70:70 [0] misc/shmutils.cc:87 NCCL WARN Error while attaching to shared memory segment /dev/shm/nccl-a1B2c3 (size 9637888), error: No such file or directory (2)"

      - text: ["exitcode: -7)", "exitcode  : -7 ", "exitcode : -7 ", (SIGBUS) received, signal SIGBUS, <Signals.SIGBUS, return code = -7, with code -7, exit code -7, exit code 135, Bus error]
        regex: '(?:code|status) *[:=]? (?:-7|135)\b|SIGBUS|(?:^|[\]:(]|\d) *Bus error'
        role: vague
        confidence: possible
        death: true
        title: a process died of a bus error, most often from a full /dev/shm
        candidates:
          - id: host.io
            check: A memory-mapped dataset or library was rewritten, or its file system failed, while the job ran
          - id: host.native-crash
            check: /dev/shm has free space, and the job crashes at the same place each time
        match:
          - "ERROR:torch.distributed.elastic.multiprocessing.api:failed (exitcode: -7) local_rank: 0 (pid: 31) of binary: python"
          - "Bus error (core dumped)"

  - id: host.disk-full
    title: the disk is full
    what: A write failed because the file system, or your quota on it, has no space or no inodes left.
    why: >-
      Old checkpoints fill the disk. Download and compiler caches go to the home directory or /tmp,
      which are often small. A checkpoint that was being written is incomplete.
    check: df -h, df -i or quota -s shows no free space where the job writes
    retry: "no"
    explains: [checkpoint.corrupt, host.io]
    derails: true
    facts:
      - '(?:on device|exceeded): ''(?<path>[^'']+)'''
    fixes:
      - text: Set HF_HOME to a folder on a larger disk, because the download cache filled its disk
        when: in-hub-cache
      - text: Set TMPDIR to a folder on a larger disk, because the temporary folder filled its disk
        when: in-tmp
      - text: Free some space, or write to a larger disk; this shows what is full, in bytes and in inodes
        command: df -h {folder|.} /tmp; df -i {folder|.}; quota -s
      - text: Do not resume from a checkpoint that was being written. If you need only the newest checkpoints, set save_total_limit, which deletes the others
        when: trainer
        unless: [in-hub-cache, in-tmp]
      - text: Do not resume from a checkpoint that was being written. Move older checkpoints to another disk
        unless: [trainer, in-hub-cache, in-tmp]
      - text: Move caches to a larger disk, by setting HF_HOME, TORCH_HOME and TMPDIR
        unless: [in-hub-cache, in-tmp]
    links:
      - https://github.com/huggingface/huggingface_hub/blob/main/docs/source/en/package_reference/environment_variables.md
    rules:
      - text: [No space left on device, "[Errno 28] ", There is not enough space on the disk, "[WinError 112]", "Not enough disk space. Needed", database or disk is full, OutOfDiskError]
        unless: 'inotify|ibv_'
        specificity: 4
        confidence: certain
        match:
          - "OSError: [Errno 28] No space left on device: '/out/step-900.pt'"
          - "cp: error writing '/out/model.bin': No space left on device"
        no_match:
          - "OSError: [Errno 28] inotify watch limit reached"

      - text: [Disk quota exceeded, Disc quota exceeded, "[Errno 122] ", FilesystemQuotaExceeded]
        specificity: 4
        confidence: certain
        title: your disk quota is used up
        match:
          - "OSError: [Errno 122] Disk quota exceeded"

      - text: [PytorchStreamWriter failed writing file, "unexpected pos ", "basic_ios::clear: iostream error", requested and]
        regex: 'failed writing file|unexpected pos \d+ vs \d+|iostream error|OSError: \d+ requested and \d+ written'
        only: exception
        specificity: 2
        title: a file could not be written in full, most likely because the disk is full
        candidates:
          - id: host.io
            check: The disk and quota have free space, and the kernel log shows file system errors
        match:
          - "RuntimeError: [enforce fail at inline_container.cc:603] . unexpected pos 704 vs 598"

      - text: ["exceeded its local ephemeral storage limit", "Pod ephemeral local storage usage exceeds", "Usage of EmptyDir volume "]
        role: ruling
        severe: true
        confidence: certain
        title: the pod was evicted for writing more than its storage limit
        fixes:
          - text: Raise the ephemeral-storage limit or the volume's sizeLimit, or write to a persistent volume
        match:
          - "Message: Pod ephemeral local storage usage exceeds the total limit of containers 20Gi."

  - id: host.limit
    title: the job hit an operating system limit
    fallout: the system refused a resource
    what: A process was refused another open file, thread, process, memory mapping or page of locked memory.
    why: >-
      Default limits are too low for a job with many ranks, workers and threads. Each tensor from a
      loader worker keeps a file descriptor open, so a job that keeps its batches runs out of them.
      InfiniBand needs locked memory.
    check: ulimit -a, run inside the job, shows a low limit
    retry: "no"
    explains: [data.worker-died, dist.network, host.native-crash]
    fixes:
      - text: See the limits from inside the job, where they may differ from your shell's
        command: ulimit -a
    links:
      - https://github.com/pytorch/pytorch/issues/973
    rules:
      - text: [Too many open files, too many open files, "[Errno 24] ", items of ancdata]
        specificity: 7
        confidence: certain
        title: the job has too many open files
        fixes:
          - text: Raise the limit before the job starts
            command: ulimit -n "$(ulimit -Hn)"
          - text: Or call torch.multiprocessing.set_sharing_strategy("file_system")
          - text: Lower num_workers, since each worker keeps files open
          - text: Clone any tensor that you keep from a batch, and close the files that the dataset opens
        match:
          - "OSError: [Errno 24] Too many open files: '/data/a.png'"
          - "RuntimeError: received 0 items of ancdata"

      - text: [unable to open shared memory object, unable to mmap]
        regex: 'unable to open shared memory object <[^>]*> in read-write mode\s*$|unable to mmap \d+ bytes from file <(?:/torch_|filename not specified)[^>]*>: Cannot allocate'
        only: exception
        specificity: 5
        title: the job holds too many shared tensors
        fixes:
          - text: Clone any tensor that you keep from a batch, or have workers return NumPy arrays
          - text: Raise ulimit -n, and the vm.max_map_count sysctl
        candidates:
          - id: host.shm
          - id: host.oom
        match:
          - "RuntimeError: unable to open shared memory object </torch_40_1177> in read-write mode"

      - text:
          - can't start new thread
          - Thread creation failed
          - pthread_create failed
          - pthread_create() failed
          - "fork: retry: "
          - "fork: Resource temporarily unavailable"
          - "OMP: Error #34"
          - ThreadPoolBuildError
          - failed to spawn thread
        unless: interpreter shutdown
        specificity: 3
        title: the job is not allowed to start more threads or processes
        fixes:
          - text: Use fewer threads in each rank and worker
            command: export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 TOKENIZERS_PARALLELISM=false
          - text: Raise ulimit -u, or the container's pids limit
        candidates:
          - id: host.oom
        match:
          - "RuntimeError: can't start new thread"
          - "libgomp: Thread creation failed: Resource temporarily unavailable"

      - text: Resource temporarily unavailable
        regex: '^(?:BlockingIOError|OSError): \[Errno 11\] Resource temporarily unavailable\s*$|^RuntimeError: Resource temporarily|^std::system_error: (?:what\(\):\s*)?Resource'
        unless: '(?i)lock file'
        only: exception
        role: vague
        title: the job is not allowed to start more threads or processes
        fixes:
          - text: Use fewer workers and threads, or raise ulimit -u
        match:
          - "BlockingIOError: [Errno 11] Resource temporarily unavailable"

      - text: [" ibv_reg_mr", ibv_create_cq, ibv_create_qp, RLIMIT_MEMLOCK is, max locked memory]
        regex: 'ibv_\w+(?:\(.*\))? failed.{0,30}Cannot allocate memory|RLIMIT_MEMLOCK is \d+ bytes|[Pp]lease set max locked memory'
        specificity: 7
        title: InfiniBand could not lock enough memory
        fixes:
          - text: Remove the limit on locked memory in the job, or with docker run --ulimit memlock=-1
            command: ulimit -l unlimited
          - text: Use srun --propagate=NONE, so that the job does not inherit your shell's limit
            when: [slurm]
        candidates:
          - id: dist.network
            check: ulimit -l already says unlimited inside the job
        match:
          - "torch.distributed.DistBackendError: NCCL error. Last error: Call to ibv_reg_mr failed with error Cannot allocate memory"

      - text: ["[Errno 27] File too large", "[Errno 7] Argument list too long"]
        only: exception
        match:
          - "OSError: [Errno 27] File too large"

      - text: ["inotify watch limit reached", "inotify instance limit reached"]
        only: exception
        title: too many files are being watched
        fixes:
          - text: Turn off the file watcher of the tool that failed, or ask the administrator to raise fs.inotify.max_user_watches and max_user_instances
        match:
          - "OSError: [Errno 28] inotify watch limit reached"

      - text: [File size limit exceeded, (SIGXFSZ) received]
        title: a file grew past the limit set by ulimit -f
        match:
          - "job.sh: line 4: 310 File size limit exceeded(core dumped) python train.py"

      - text: [CPU time limit exceeded, (SIGXCPU) received, "TERM_PROCESSLIMIT: ", "TERM_THREADLIMIT: "]
        severe: true
        title: the job exceeded a limit on its CPU time, processes or threads
        match:
          - "job.sh: line 4: 310 CPU time limit exceeded (core dumped) python train.py"

      - text: "PBS: job killed: ncpus"
        role: ruling
        severe: true
        confidence: certain
        retry: "no"
        title: PBS killed the job for using more cores than it asked for
        fixes:
          - text: Ask for more ncpus, or lower OMP_NUM_THREADS and the loader's num_workers
        match:
          - "=>> PBS: job killed: ncpus 14.2 exceeded limit 8 (sum)"

  - id: host.io
    title: the file system refused or failed an operation
    fallout: a file operation failed
    what: A file could not be read or written, for lack of permission or because the storage failed.
    why: >-
      Permission errors come from a path meant for another user or machine, or from an unset variable that
      leaves a path starting at /. Stale handles and I/O errors come from network storage: a server fault,
      or one node replacing a file that another has open.
    check: Reading and writing the same path yourself, on the same node, fails too
    retry: same
    facts:
      - '\[(?:Errno|WinError) \d+\] [^:]+: ''(?<path>[^'']+)'''
    fixes:
      - text: Check the path yourself, on the node that failed
        command: ls -ld {path|.}; df -h {path|.}
    links:
      - https://github.com/pytorch/pytorch/issues/173679
    rules:
      - text: [PermissionError, Permission denied, "[WinError 5] "]
        unless: '(?i)publickey|socket|\bbind\b|s3://|gs://|Access ?Denied|Forbidden|\b40[13]\b|gated'
        only: exception
        specificity: 1
        retry: "no"
        title: the job has no permission to use {path|a file}
        fixes:
          - text: See who owns each part of the path
            command: namei -l {path}
            unless: [windows]
          - text: Close any program that has the file open, and check that the path is not a folder
            when: [windows]
          - text: Put outputs and caches (HF_HOME, TMPDIR) in a folder of your own, and look for an unset variable in the path
        match:
          - "PermissionError: [Errno 13] Permission denied: '/results'"
        no_match:
          - "RuntimeError: git@example.org: Permission denied (publickey)."

      - text: ": Permission denied"
        regex: '^(?:\S*sh|\S+: line \d+|mkdir|cp|mv|touch|tee|slurmstepd\S*): .*: Permission denied\s*$'
        role: symptom
        retry: "no"
        confidence: possible
        title: a command in the job's script was refused permission
        fixes:
          - text: Check the path's owner and mode; a script needs chmod +x
        match:
          - "job.sh: line 4: ./train.sh: Permission denied"

      - text: [Read-only file system, "[Errno 30] "]
        only: exception
        specificity: 2
        confidence: certain
        retry: "no"
        title: the job wrote to a read-only file system
        fixes:
          - text: Write outputs and caches elsewhere, or mount the folder writable in the container
        match:
          - "OSError: [Errno 30] Read-only file system: '/opt/cache'"

      - text: [Stale file handle, Stale NFS file handle]
        specificity: 6
        confidence: certain
        title: a file on network storage was replaced or lost while in use
        fixes:
          - text: Keep compiler caches on each node's own disk
            command: export TRITON_CACHE_DIR=/tmp/triton-$USER
          - text: Let only one rank write each shared file
        match:
          - "OSError: [Errno 116] Stale file handle"

      - text:
          - Input/output error
          - Remote I/O error
          - "[Errno 107] "
          - Cannot send after transport endpoint shutdown
          - Structure needs cleaning
          - "[Errno 74] Bad message"
          - "[Errno 70] Communication error"
          - "[Errno 112] Host is down: "
        unless: '(?i)socket|nccl|gloo|\bucx|ibv_'
        only: exception
        specificity: 2
        title: the storage failed during a read or write
        fixes:
          - text: Run the job again. If it fails again, copy the data to a local disk and tell the administrator
        match:
          - "OSError: [Errno 5] Input/output error: '/mnt/data/7.tar'"
          - "OSError: [Errno 107] Transport endpoint is not connected: '/mnt/bucket/a'"

      - text: [No locks available, unable to lock file, does not appear to support flock, "Device or resource busy: ", database is locked, disk I/O error, "[Errno 26] Text file busy"]
        only: exception
        specificity: 1
        title: a file could not be locked, or is in use
        fixes:
          - text: Keep lock files, databases and caches on a local disk, and let only one process write each of them
        match:
          - "OSError: [Errno 37] No locks available"

      # torch.save drops the reason.
      - text: [" cannot be opened.", "open file failed with strerror"]
        regex: 'File (?<path>.+) cannot be opened\.|failed with strerror'
        only: exception
        specificity: -4
        title: "{path|a file} could not be opened for writing"
        candidates:
          - id: host.disk-full
          - id: data.missing-file
            check: The folder does not exist, or the path is itself a folder
        match:
          - "RuntimeError: File out/last.pt cannot be opened."

      - text: ["[Errno 39] Directory not empty", "[Errno 95] Operation not supported", "[Errno 19] No such device", "[Errno 18] Invalid cross-device link", "[Errno 38] Function not implemented", "[Errno 31] Too many links"]
        unless: '(?i)socket'
        only: exception
        candidates:
          - id: python.exception
            check: Several ranks move or delete the same path at once
        match:
          - "OSError: [Errno 39] Directory not empty: 'out/tmp-500'"

      # A read fails so when the kernel has no page to copy into, as at a cgroup's memory limit.
      - text: "[Errno 14] Bad address"
        unless: '(?i)socket'
        only: exception
        role: vague
        candidates:
          - id: host.oom
        match:
          - "OSError: [Errno 14] Bad address"

  - id: host.native-crash
    harmless_at_exit: true
    title: a process crashed in native code
    fallout: a process crashed in native code
    what: A process died of a segmentation fault, abort or illegal instruction, and the log shows no error that explains it.
    why: >-
      The fault is in C or C++ code, so Python prints no traceback. The usual causes are an extension built
      for other versions, two copies of one library in a process, a decoder given a bad file, and a
      library that is not safe after a fork.
    check: With PYTHONFAULTHANDLER=1 the crash prints the same Python stack each time
    retry: same
    facts:
      - 'exitcode: -(?:4|5|6|8|11)\) local_rank: (?<local_rank>\d+) \(pid: (?<pid>\d+)'
      - 'exitcode +: -(?:4|5|6|8|11) \(pid: (?<pid>\d+)'
      - '\(SIG(?:SEGV|ABRT|ILL|FPE)\) received by PID (?<pid>\d+)'
      - 'process (?<local_rank>\d+) terminated with signal'
      - '[Pp]rocess rank (?<rank>\d+) with PID \S+ on node (?<host>\S+) exited'
      - '\brank (?<rank>\d+) died from signal'
      - 'srun: error: (?<host>[\w.-]+): tasks? (?:(?<task>\d+):)?'
      - 'line \d+: +(?<pid>\d+) (?:Segmentation|Aborted|Illegal|Floating)'
      - '(?:Child process with PID|worker \(pid) (?<pid>\d+)'
      - '\[(?<host>[\w.-]+):(?<pid>\d+) *:[\d :]+\] Caught signal'
    fixes:
      - text: Run once with this setting to get the Python stack at the crash. Then reinstall the library at the top of that stack, in a build that matches your other packages
        command: export PYTHONFAULTHANDLER=1
        unless: [guarded, has-crash-stack]
      - text: Reinstall or rebuild the library at the top of the crash's stack, in a build that matches your other packages
        when: [guarded, has-crash-stack]
      - text: If the job crashes at start-up, change the import order, because two libraries may conflict. Import torch first, or else after cv2, tensorboardX and tensorflow
        unless: [jax, has-crash-stack]
      - text: Check that no second copy of a library is loaded, by running without these variables
        command: unset LD_LIBRARY_PATH LD_PRELOAD
        unless: windows
    links:
      - https://docs.python.org/3.12/library/faulthandler.html
    rules:
      - text: [Unexpected segmentation fault encountered in worker, "killed by signal: Segmentation fault", "killed by signal: Illegal instruction", "killed by signal: Floating point", Unexpected floating-point exception encountered in worker]
        role: vague
        specificity: 3
        title: a loader worker crashed in native code
        fixes:
          - text: Run with num_workers=0 to see whether one sample causes it
          - text: Open files and decoders inside each worker, not before the fork
        match:
          - "RuntimeError: DataLoader worker (pid 64) is killed by signal: Segmentation fault."

      - text:
          - Segmentation fault
          - segmentation fault
          - Segmentation Fault
          - 段错误 (核心已转储)
          - 段错误(吐核)
          - "exitcode: -11)"
          - "exitcode  : -11 "
          - "exitcode : -11 "
          - (SIGSEGV) received
          - SIGSEGV received
          - "*** SIGSEGV"
          - SIGSEGV(-11)
          - signal SIGSEGV
          - "11: SIGSEGV"
          - <Signals.SIGSEGV
          - return code = -11
          - with code -11
          - with code 139
          - exit code -11
          - "exit code: -11"
          - exit code 139
          - exit status 139
          - exit status -11
          - died from signal 11
          - terminated by signal 11
          - Segfault encountered
          - "]: segfault at "
          - "fatal exception: access violation"
          - "exception: access violation "
          - " 3221225477"
          - "-1073741819"
        regex: '(?:code|status) *[:=]? \(?(?:-11|139|3221225477|-1073741819)\b|SIGSEGV|signal 11\b|(?:^|[\]:(`.]|\d)\s*[Ss]egmentation [Ff]ault(?:\s*$|\s*[(:)''.]|\s{2}| (?:Thread|Current|Stack))|段错误|Segfault encountered|segfault at|access violation'
        role: vague
        specificity: 1
        death: true
        title: a process crashed with a segmentation fault
        match:
          - "Segmentation fault (core dumped)"
          - "Fatal Python error: Segmentation fault"
          - "job.sh: line 3:  880 Segmentation fault      python train.py"
          - "E0301 10:00:00.000000 88 api.py:869] failed (exitcode: -11) local_rank: 1 (pid: 97) of binary: python"
          - "srun: error: gpu3: task 2: Segmentation fault (core dumped)"
          - "[gpu3:880:0:880] Caught signal 11 (Segmentation fault: address not mapped to object at address 0x8)"
          - "Process finished with exit code -1073741819 (0xC0000005)"
        no_match:
          - "answer: a segmentation fault occurs when a program reads memory it does not own"

      - text: [Illegal instruction, illegal hardware instruction, "exitcode: -4)", "exitcode  : -4 ", "exitcode : -4 ", (SIGILL) received, signal SIGILL, <Signals.SIGILL, return code = -4, with code -4, exit code 132, died from signal 4]
        regex: '(?:code|status) *[:=]? (?:-4|132)\b|SIGILL|signal 4\b|(?:^|[\]:(]|\d)\s*(?:Illegal|illegal hardware) instruction'
        role: vague
        specificity: 1
        retry: "no"
        death: true
        title: a library used an instruction that this CPU lacks
        fixes:
          - text: Rebuild the extensions on this kind of node. A new build folder makes PyTorch rebuild them
            command: export TORCH_EXTENSIONS_DIR=$(mktemp -d)
          - text: If the CPU has no AVX or AVX2, use another machine, or build the package from source
            command: lscpu | grep -o 'avx[^ ]*'
        match:
          - "Illegal instruction (core dumped)"

      - text: [Floating point exception, Floating-point exception, "exitcode: -8)", "exitcode  : -8 ", (SIGFPE) received, signal SIGFPE, <Signals.SIGFPE, return code = -8, with code -8, exit code 136]
        regex: '(?:code|status) *[:=]? (?:-8|136)\b|SIGFPE|(?:^|[\]:(]|\d)\s*Floating.point exception(?!s)'
        role: vague
        specificity: 1
        death: true
        title: native code divided an integer by zero
        fixes:
          - text: Look for an empty tensor or batch, and upgrade cuBLAS if the GPU is newer than it
        match:
          - "Floating point exception (core dumped)"

      - text:
          - double free or corruption
          - "free(): invalid"
          - "free(): double free"
          - "free(): corrupted"
          - "malloc(): corrupted"
          - "malloc(): invalid"
          - "malloc(): memory corruption"
          - "malloc(): unaligned"
          - "malloc(): unsorted"
          - "malloc(): smallbin"
          - "malloc(): largebin"
          - "free(): unaligned chunk"
          - "free(): too many chunks"
          - "tcache_thread_shutdown(): "
          - "Fatal glibc error: "
          - "malloc(): mismatching"
          - "realloc(): invalid"
          - "malloc_consolidate(): "
          - "munmap_chunk(): invalid pointer"
          - corrupted size vs. prev_size
          - corrupted double-linked list
          - stack smashing detected
          - buffer overflow detected
          - Attempt to free invalid pointer
        role: vague
        specificity: 1
        title: native code corrupted the process's memory
        match:
          - "double free or corruption (!prev)"

      - text: ["Check failed: ", "LLVM ERROR: ", "Fatal Python error: ", Windows fatal exception, ": Assertion `"]
        regex: '(?:^|: )F\d* .*Check failed: |LLVM ERROR: |Fatal Python error: (?!Aborted|Bus error|init_|Py_Initialize|Failed to import)|Windows fatal exception: (?:stack overflow|code 0xc0)|:\d+: .*: Assertion `.*'' failed\.'
        role: vague
        specificity: -6
        last_resort: true
        title: an internal check failed in native code, and the process aborted
        match:
          - "python: cache.c:88: evict: Assertion `size > 0' failed."
          - "F0301 10:00:00.000000 88 blob.cpp:34] Check failed: count > 0"

      # An abort is how C++ ends after any uncaught error, such as a collective's time-out, so it is
      # only a symptom.
      - text:
          - (core dumped)
          - "Fatal Python error: Aborted"
          - "exitcode: -6)"
          - "exitcode  : -6 "
          - "exitcode : -6 "
          - (SIGABRT) received
          - SIGABRT received
          - signal SIGABRT
          - "6: SIGABRT)"
          - <Signals.SIGABRT
          - return code = -6
          - with code -6
          - exit code -6
          - exit code 134
          - exited on signal 6
          - died from signal 6
          - "Signal: Aborted"
          - "Abort trap: 6"
          - "srun: error: "
          - terminate called without an active exception
          - " 3221226505"
          - "-1073740791"
          - " 3221225725"
          - "-1073741571"
          - " 3221226356"
          - "-1073740940"
        regex: '(?:code|status) *[:=]? \(?(?:-6|134|322122\d{4}|-107374\d{4})\b|SIGABRT|signal 6\b|(?:Aborted|abort|trap) +\(core dumped|(?:error|Signal|tasks? [\d,-]+): Aborted|Abort trap|without an active exception'
        role: symptom
        specificity: -10
        death: true
        title: a process aborted in native code
        fixes:
          - text: Read that process's last lines before the abort, where the reason is usually printed
          - text: On Windows, put zlibwapi.dll in the bin folder of CUDA. Without it, cuDNN 8.3 to 8.9 ends the process
            when: windows-abort
          - text: If the process printed no reason, get its Python stack at the abort
            command: export PYTHONFAULTHANDLER=1
            unless: [guarded, has-crash-stack]
        match:
          - "Aborted (core dumped)"
          - "E0301 10:00:00.000000 88 api.py:869] failed (exitcode: -6) local_rank: 1 (pid: 97) of binary: python"
        no_match:
          - "srun: error: gpu3: task 0: Exited with exit code 1"

      # What C++ threw, where no other rule knows its message.
      - text: ["c10::", "c10d::", "std::", "thrust::", "gloo::", "boost::", "pybind11::", "dmlc::", "what(): "]
        regex: '^(?:(?<thrown>\w+(?:::\w+)+)|what\(\)):'
        only: exception
        role: symptom
        specificity: -5
        last_resort: true
        title: native code threw {thrown|an exception}, and nothing caught it
        match:
          - |
            terminate called after throwing an instance of 'std::out_of_range'
              what():  map::at

signs:
  # NFS keeps a deleted file that is still open, so multiprocessing cannot remove its folder at exit.
  - text: "Device or resource busy: '.nfs"
    frames: '_remove_temp_dir|_run_finalizers'
    role: benign
    match:
      - |
        Traceback (most recent call last):
          File "/usr/lib/python3.11/multiprocessing/util.py", line 133, in _remove_temp_dir
            rmtree(tempdir)
        OSError: [Errno 16] Device or resource busy: '.nfs00000000a1b2'

  # multiprocessing's own housekeeping prints its errors, and ends nothing.
  - text: [OSError, FileNotFoundError, KeyError, BrokenPipeError]
    frames: '\A[^\n]*multiprocessing[/\\](?:util\.py in _run_finalizers|resource_tracker\.py in main)\b'
    only: exception
    role: benign
    match:
      - |
        Traceback (most recent call last):
          File "/usr/lib/python3.11/multiprocessing/resource_tracker.py", line 239, in main
            cache[rtype].remove(name)
        KeyError: '/psm_41'

  - text: [BrokenPipeError, "OSError: handle is closed", "[Errno 9] Bad file descriptor"]
    frames: '\A[^\n]*multiprocessing[/\\]queues\.py in _feed\b'
    only: exception
    role: benign
    match:
      - |
        Traceback (most recent call last):
          File "/usr/lib/python3.11/multiprocessing/queues.py", line 250, in _feed
            send_bytes(obj)
        BrokenPipeError: [Errno 32] Broken pipe

  - role: situation
    tag: numpy-array
    when: host.oom
    regex: 'for an array with shape'
    match: "MemoryError: Unable to allocate 9.0 GiB for an array with shape (9, 9) and data type float64"
  - role: situation
    tag: nccl-segment
    when: host.shm
    regex: '/dev/shm/nccl'
    match: "RuntimeError: Error while creating shared memory segment /dev/shm/nccl-a1"
  - role: situation
    tag: in-hub-cache
    when: host.disk-full
    frames: 'huggingface_hub[/\\]file_download\.py|datasets[/\\]builder\.py'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/huggingface_hub/file_download.py", line 9, in http_get
      OSError: [Errno 28] No space left on device
  - role: situation
    tag: in-tmp
    when: host.disk-full
    regex: '(?:on device|exceeded): ''/tmp/'
    match: "OSError: [Errno 28] No space left on device: '/tmp/a'"
  # The file itself may never have been made.
  - role: situation
    when: host.disk-full
    regex: '(?:on device|exceeded): ''(?<folder>[^'']+)/[^''/]*'''
    match: "OSError: [Errno 28] No space left on device: '/out/a.pt'"

  - role: situation
    tag: sigkill
    when: host.oom
    regex: '-9\b|\b137\b|SIGKILL|Killed\s*$'
    match: "subprocess.CalledProcessError: Command 'python' died with <Signals.SIGKILL: 9>."
  - role: situation
    tag: windows-abort
    when: host.native-crash
    regex: '3221226505|-1073740791'
    match: "Process finished with exit code -1073740791 (0xC0000409)"

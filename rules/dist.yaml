# Many ranks: finding each other, the transport between them, and keeping in step.
#
# One broken rank makes every other print something here. So waiting and losing a peer are
# symptoms, and a transport error that a dead peer would also give is vague.

causes:
  - id: dist.timeout
    title: a collective timed out
    fallout: a collective timed out
    what: >-
      Ranks waited in a collective (a call that all ranks make together, such as all_reduce or
      barrier) until the time limit, and no rank printed a reason. The ranks that report the timeout
      are usually the healthy ones.
    why: >-
      A collective ends only when every rank has joined it. One rank was stuck or slow (in its data
      loader, saving, evaluating alone), took another branch, ran out of batches early, or lost its
      connection. A longer limit helps only if that rank was slow.
    check: Get every rank's stack while the job hangs, and look for the one that differs
    retry: same
    arithmetic: ranks
    # A rank that times out aborts, its peers see it go, and the launcher kills those that are stuck.
    explains: [dist.peer-died, host.native-crash, host.oom]
    fixes:
      - text: Read the output of rank {culprit}, and check its node and GPU
      - text: Save on every rank, not only on rank 0. Under ZeRO-3 and FSDP, a save collects the weights from all ranks
        when: [zero3+saving, fsdp+saving]
      - text: Make every rank run the same number of batches. Do not put a collective, such as an all_reduce for logging, inside "if rank == 0"
      - text: If one rank is only slow (saving, evaluating, tokenizing), allow more time
        command: --ddp_timeout 7200
        when: trainer
      - text: If one rank is only slow (saving, evaluating), allow more time, with DDPStrategy(timeout=timedelta(hours=2))
        when: lightning
      - text: If one rank is only slow (saving, building indexes), allow more time
        command: --distributed-timeout-minutes 120
        when: megatron
      - text: If one rank is only slow, pass Accelerator(kwargs_handlers=[InitProcessGroupKwargs(timeout=timedelta(hours=2))])
        when: accelerate
        unless: trainer
      - text: If one rank is only slow (saving, evaluating), pass timeout=timedelta(hours=2) to init_process_group()
        unless: [trainer, lightning, megatron, accelerate, jax, tensorflow]
      - text: If the job hangs in its first steps, test it without peer-to-peer copies, because the link between the GPUs may be faulty
        command: export NCCL_P2P_DISABLE=1
        when: nccl
        unless: sequence>100
      - text: Run the job again, and let rerail show the stack of every rank when it hangs
        rerail_options: --hang-timeout 5m
        unless: guarded
    links:
      - https://pytorch.org/docs/stable/torch_nccl_environment_variables.html
      - https://docs.nvidia.com/deeplearning/nccl/user-guide/docs/troubleshooting/networking_troubleshooting.html
    rules:
      # [Rank N] and the sequence number both count within one process group.
      - text: "Watchdog caught collective operation timeout: WorkNCCL("
        regex: '(?:Rank (?<group_rank>\d+)\] )?Watchdog caught collective operation timeout: WorkNCCL\((?:SeqNum=(?<sequence>\d+), )?OpType=(?<operation>\w+)'
        role: symptom
        specificity: 2
        severe: true
        title: collective {operation} timed out
        match:
          - "[E ProcessGroupNCCL.cpp:828] [Rank 5] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=412, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600071 milliseconds before timing out."
          - "[rank9]:[E302 04:00:11.020 ProcessGroupNCCL.cpp:616] [Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=7, OpType=ALLGATHER, Timeout(ms)=600000) ran for 600071 milliseconds before timing out."
          - "RuntimeError: NCCL communicator was aborted on rank 2. Original reason for failure was: [Rank 2] Watchdog caught collective operation timeout: WorkNCCL(OpType=BROADCAST, Timeout(ms)=1800000) ran for 1800412 milliseconds before timing out."
      # These name their group. Its ID differs from rank to rank, except for the default group's.
      - text:
          - "Timeout at NCCL work: "
          - "failure detected by watchdog at work sequence id: "
          - "Exception (either an error or timeout) detected by watchdog"
        regex: '(?:\[PG (?:ID \d+ PG GUID (?<group>\d+)|(?<group>0))[ (][^\]]*\] +)?(?:Timeout at NCCL work|failure detected by watchdog at work sequence id|Exception \(either an error or timeout\) detected by watchdog at work): (?(<group>)(?<sequence>\d+))|detected by watchdog'
        role: symptom
        severe: true
        match:
          - "[rank2]:[E ProcessGroupNCCL.cpp:1537] [PG 0 Rank 2] Timeout at NCCL work: 77, last enqueued NCCL work: 79, last completed NCCL work: 76."
          - "[rank2]:[E ProcessGroupNCCL.cpp:2241] [PG ID 2 PG GUID 5 Rank 0]  failure detected by watchdog at work sequence id: 31 PG status: last enqueued work: 31, last completed work: 30"
      # Every rank prints this, so the one that fell behind shows by its lower number.
      - text:
          - "Received a dump signal"
          - "Received a timeout signal"
          - "Received a global dump signal"
          - "Received a global timeout"
          - "Observed flight recorder dump signal from another rank"
        regex: '(?:\[PG (?:ID )?(?<group>0) [^\]]*\] +)?(?<passed_on>Received|Observed)(?(<group>).*Last enqueued NCCL work: (?<sequence>\d+)|.*Last enqueued NCCL work: )'
        role: symptom
        match:
          - "[rank2]:[E ProcessGroupNCCL.cpp:1746] [PG ID 0 PG GUID 0(default_pg) Rank 2] Received a dump signal due to a collective timeout from rank 5 and we will try our best to dump the debug info. Last enqueued NCCL work: 76, last completed NCCL work: 76."
      # PyTorch 2.16's NCCL backend gives neither the collective nor its number.
      - text: ["] Operation timed out after ", " due to timeout - "]
        regex: '\[TC\](?:\[rank[= ](?<group_rank>\d+)\])?(?:\[[^\]]*\])? Operation timed out after \d+ ms|Aborting process on rank (?<group_rank>\d+) due to timeout'
        role: symptom
        specificity: 2
        severe: true
        match:
          - "[rank5]:[E302 04:00:11.020 WorkNCCL.cpp:290] [TC][rank=1][name=3] Operation timed out after 600412 ms"
          - "[E302 04:00:26.020 ProcessGroupNCCL.cpp:575] [TC][rank=5][name=0] Aborting process on rank 5 due to timeout - timeout watchdog detected operation timeout"
        no_match:
          - "[fetch] Operation timed out after 30001 milliseconds with 0 bytes received"
      # A call with no group waits for the whole job, so every rank should be at the same line.
      - text: ["ms for recv operation to complete", "ms for send operation to complete"]
        regex: 'for (?<whole_job>recv|send) operation'
        frames: '\bdist(?:ributed)?\.(?:barrier\(\)|(?:all_\w+|broadcast\w*|reduce\w*|gather\w*|scatter\w*)\([^,\n]*(?:, *(?:\d+|(?:op|src|dst)=[\w.]+))*\))'
        only: exception
        role: symptom
        specificity: 1
        match:
          - |
            Traceback (most recent call last):
              File "/work/fit.py", line 30, in <module>
                dist.all_reduce(loss, op=dist.ReduceOp.SUM)
            RuntimeError: [gloo/transport/tcp/unbound_buffer.cc:78] Timed out waiting 60000ms for recv operation to complete
        no_match:
          - |
            Traceback (most recent call last):
              File "/work/fit.py", line 30, in <module>
                dist.all_reduce(loss, group=stage)
            RuntimeError: [gloo/transport/tcp/unbound_buffer.cc:78] Timed out waiting 60000ms for recv operation to complete
      - text:
          - "caught collective operation timeout"
          - " milliseconds before timing out"
          - "NCCL timeout in"
          - "NCCL operation timed out"
          - "timeout watchdog detected operation timeout"
          - "ms for recv operation to complete"
          - "ms for send operation to complete"
          - "Operation timed out!"
          - "Application timeout caused pair closure"
          - "Collective has timed out"
          - "Future for ProcessGroup abort timed out"
          - "Termination timeout for `"
          - "Work timed out during finalize"
          - "One or more tensors were submitted to be reduced, gathered or broadcasted by subset of ranks"
        role: symptom
        specificity: 1
        match:
          - "RuntimeError: [../gloo/transport/tcp/unbound_buffer.cc:81] Timed out waiting 1800000ms for recv operation to complete"
      - text:
          - "ProcessGroupNCCL's watchdog got stuck for"
          - "Heartbeat monitor timed out!"
          - "due to ProcessGroupNCCL watchdog hang"
        role: symptom
        title: NCCL's watchdog thread was blocked until its time limit
        candidates:
          - id: job.hang
            check: The rank's stack shows a thread that holds the GIL in a CUDA call, which blocks the watchdog
        match:
          - "[rank3]:[E ProcessGroupNCCL.cpp:1484] [PG ID 0 PG GUID 0(default_pg) Rank 3] ProcessGroupNCCL's watchdog got stuck for 480 seconds without making progress in monitoring enqueued collectives."
      - text: " failed to pass monitoredBarrier in "
        regex: 'Ranks? (?<culprit>\d+)(?:, \d+)* failed to pass monitoredBarrier'
        role: symptom
        specificity: 3
        title: rank {culprit} did not reach a barrier in time
        match:
          - "RuntimeError: [Rank 0]: Rank 6 failed to pass monitoredBarrier in 30000 ms"
          - "RuntimeError: [Rank 0]: Ranks 3, 4 failed to pass monitoredBarrier in 30000 ms"
      - text:
          - " successfully reached monitoredBarrier, but received errors"
          - " timed out in monitoredBarrier after "
          - "Barrier timed out. "
        role: symptom
        specificity: 1
        title: a barrier timed out
        match:
          - "RuntimeError: Rank 4 successfully reached monitoredBarrier, but received errors while waiting for send/recv from rank 0."
          - "jaxlib.xla_extension.XlaRuntimeError: DEADLINE_EXCEEDED: Barrier timed out. Barrier_id: save_40"
      - text: "is setting up NCCL communicator and retrieving ncclUniqueId"
        regex: '(?i)time(?:d )?out'
        role: symptom
        specificity: 1
        title: ranks timed out waiting for rank 0 to reach their first collective
        keep_general: true
        fixes:
          - text: Move long work that only rank 0 does (downloading, tokenizing) into a job of its own
        candidates:
          - id: dist.rendezvous
        match:
          - "torch.distributed.DistBackendError: [2] is setting up NCCL communicator and retrieving ncclUniqueId from [0] via c10d key-value store by key '0', but store->get('0') got error: wait timeout after 600000ms"
      - text: ["Socket Timeout", "wait timeout after ", "Wait timeout"]
        regex: '^[\w.:]*(?:Dist\w+|Runtime)Error: '
        only: exception
        role: symptom
        specificity: -1
        last_resort: true
        title: a rank timed out waiting for the others at the TCP store
        candidates:
          - id: dist.rendezvous
        match:
          - "torch.distributed.DistStoreError: wait timeout after 300000ms, keys: /default_pg/0//cpu//0/1"
      - text: "Some NCCL operations have failed or timed out"
        role: symptom
        specificity: -1
        last_resort: true
        confidence: possible
        title: a collective failed or timed out
        candidates:
          - id: dist.peer-died
          - id: dist.network
        match:
          - "[E ProcessGroupNCCL.cpp:455] Some NCCL operations have failed or timed out. Due to the asynchronous nature of CUDA kernels, subsequent GPU operations might run on corrupted/incomplete data."
      - text: " is stalled for longer than "
        regex: 'One or more rank'
        role: symptom
        severe: true
        title: Horovod stopped waiting for ranks that never joined a collective
        match:
          - 'One or more rank (marked by "!") is stalled for longer than 300 seconds. Will shutdown.'

  - id: dist.peer-died
    title: a rank disappeared, and its own error is not in this log
    fallout: the connection to a peer broke
    what: >-
      This process lost its connection to another rank. That rank ended first. Its output is
      somewhere else, or it was killed and printed nothing.
    why: >-
      Ranks are connected to each other, and to the TCP store on the first node. When one exits, for
      any reason, the others fail at their next collective. If it printed nothing, most often the
      kernel killed it for lack of RAM, or its node failed.
    check: Read the other nodes' logs and kernel logs for an earlier error or a kill
    retry: same
    arithmetic: ranks
    fixes:
      - text: Read the output of rank {culprit}, and check its node
      - text: Run "rerail explain" on the logs of all the nodes together, because the first error is on another rank
      - text: Ask Slurm how each step ended
        command: sacct -j {slurm_job} -o JobID,State,ExitCode,MaxRSS,NodeList
        when: slurm
      - text: Ask Slurm how each step ended
        command: sacct -S now-2days -o JobID,State,ExitCode,MaxRSS,NodeList
        when: slurm
      - text: Read the dead worker's log, under /tmp/ray/session_latest/logs on its node
        when: ray
      - text: Look on each node for a process that the kernel killed for using too much RAM
        command: dmesg -T | grep -i 'killed process'
        unless: windows
      - text: Next time, let rerail record how each rank ends
        rerail_options: ""
        unless: guarded
    links:
      - https://github.com/pytorch/pytorch/blob/0100345680abd2ab9053cabf39991e329d843035/torch/distributed/run.py
    rules:
      - text:
          - "] Connection closed by peer"
          - "Connection closed by peer ["
          - "] Read error ["
          - "] Socket closed ["
          - "] Socket unexpectedly closed"
          - "This is typically caused by a remote worker crashing"
          - "]: Connection reset by peer"
        unless: '\bsshd?\b|Errno'
        role: symptom
        match:
          - "RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.1.0.7]:41822"
          - "RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:525] Read error [10.1.0.7]:9120: Connection reset by peer"
      - text:
          - "remote process exited or there was a network error"
          - "ncclRemoteError"
          - "Connection closed by remote peer"
          - "Net : Connection closed by remote"
          - "NCCL communicator was aborted"
        role: symptom
        candidates:
          - id: dist.network
        match:
          - "torch.distributed.DistBackendError: NCCL error: remote process exited or there was a network error, NCCL version 2.21.5"
          - "RuntimeError: NCCL error in: ProcessGroupNCCL.cpp:1269, unhandled system error, NCCL version 2.14.3 Last error: socketProgress: Connection closed by remote peer gpu7<40112>"
      - text:
          - "failed to recv, got 0 bytes"
          - "Connection was likely closed"
          - "is setting up NCCL communicator and retrieving ncclUniqueId"
          - "The connection to the C10d store has failed"
          - "RendezvousClosedError"
        any_case: true
        role: symptom
        title: the process that runs the ranks' TCP store disappeared
        note: The store runs in rank 0 or its launcher, so read the first node's log.
        match:
          - "torch.distributed.DistNetworkError: failed to recv, got 0 bytes"
      - text: ["Connection reset by peer", "Broken pipe"]
        regex: '^(?:[\w.:]*Dist\w+Error|RuntimeError): (?:Connection reset by peer|Broken pipe)'
        only: exception
        role: symptom
        match:
          - "RuntimeError: Connection reset by peer"
        no_match:
          - "ConnectionResetError: [Errno 104] Connection reset by peer"
      - text:
          - "ORTE has lost communication with a remote daemon"
          - "PRTE has lost communication with a remote daemon"
          - "An ORTE daemon has unexpectedly failed after launch"
          - "Horovod has been shut down. This was caused by an exception on one of the ranks"
          - "the JAX distributed service detected fatal errors"
          - "heartbeat timeout. This indicates that the remote task has failed"
          - "tasks are unhealthy (stopped sending heartbeats)"
        role: symptom
        match:
          - "ORTE has lost communication with a remote daemon."
      - text:
          - "The actor died unexpectedly before finishing this task"
          - "The worker died unexpectedly while executing this task"
          - "The actor is dead because its worker process has died"
          - "The actor is temporarily unavailable"
          - "ActorUnavailableError"
          - "A worker died or was killed while executing a task by an unexpected system error"
          - "has been marked dead because the detector has missed too many heartbeats"
          - "ray.exceptions.NodeDiedError"
          - "ray.exceptions.OwnerDiedError"
        role: symptom
        title: a Ray worker died, and its own error is not in this log
        candidates:
          - id: host.oom
          - id: host.native-crash
        match:
          - "ray.exceptions.ActorDiedError: The actor died unexpectedly before finishing this task."
      - text: ["EngineDeadError", " died unexpectedly, shutting down", " died unexpectedly (exit code: "]
        regex: 'EngineDeadError|(?:VllmWorker-(?<culprit>\d+) .*)?shutting down'
        role: symptom
        title: a vLLM worker died, and its own error is not in this log
        match:
          - "vllm.v1.engine.exceptions.EngineDeadError: EngineCore encountered an issue."
          - |
            Worker proc VllmWorker-3 died unexpectedly (exit code: None), shutting down executor.
            Traceback (most recent call last):
              File "/env/site-packages/vllm/v1/engine/core.py", line 90, in run_busy_loop
            RuntimeError: Executor failed.

  - id: dist.rendezvous
    title: the ranks could not find each other at start-up
    fallout: the rendezvous failed
    what: >-
      Before training, every rank connects to a store at MASTER_ADDR:MASTER_PORT and waits for the
      others. This step, called the rendezvous, failed.
    why: >-
      The script was started without a launcher, the address is wrong or unreachable from another
      node, a firewall blocks the port, the nodes disagree on the number of nodes, or one node never
      started.
    check: From another node, while the first one waits, run nc -zv $MASTER_ADDR $MASTER_PORT
    retry: same
    explains: [dist.peer-died, dist.timeout]
    fixes:
      - text: Set MASTER_ADDR to the first node's name, on every node
        command: export MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -1)
        when: slurm
      - text: Check that every node started, that all have the same address, port and node count, and that each has its own node rank
      - text: While the first node waits, test the port from another node, because a firewall may block it
        command: nc -zv {address} {port}
      - text: While the first node waits, test the port from another node, because a firewall may block it
        command: nc -zv $MASTER_ADDR $MASTER_PORT
      - text: On one machine, pass --standalone to torchrun, or use 127.0.0.1 as the address
        unless: [jax, tensorflow, ray]
    links:
      - https://github.com/pytorch/pytorch/blob/0100345680abd2ab9053cabf39991e329d843035/torch/distributed/run.py
      - https://docs.pytorch.org/docs/stable/elastic/run.html
    rules:
      - text: " expected, but not set"
        regex: 'environment variable (?<variable>\w+) expected, but not set'
        confidence: certain
        retry: "no"
        title: "{variable} is not set: the script needs a launcher"
        fixes: &use-a-launcher
          - text: Start the script with "torchrun --standalone --nproc-per-node gpu" instead of "python". That sets RANK, WORLD_SIZE and the address
          - text: Or, for one process, set the variables yourself
            command: export RANK=0 LOCAL_RANK=0 WORLD_SIZE=1 MASTER_ADDR=127.0.0.1 MASTER_PORT=29500
        match:
          - "ValueError: Error initializing torch.distributed using env:// rendezvous: environment variable MASTER_ADDR expected, but not set"
      - text: "KeyError: '"
        regex: '^KeyError: ''(?<variable>(?:LOCAL_)?(?:RANK|WORLD_SIZE)|MASTER_(?:ADDR|PORT)|SLURM_(?:PROCID|LOCALID|NTASKS|NODEID)|OMPI_COMM_WORLD_\w+)'''
        only: exception
        retry: "no"
        title: "{variable} is not set: the script needs a launcher"
        fixes: *use-a-launcher
        match:
          - "KeyError: 'LOCAL_RANK'"
        no_match:
          - "KeyError: 'RANKING'"
      - text:
          - "Error initializing torch.distributed using"
          - "No rendezvous handler for"
          - "The port number of the rendezvous endpoint"
          - "The hostname of the rendezvous endpoint"
          - "use_libuv was requested but PyTorch was buil"
          - "coordinator_address should be defined"
          - "but MASTER_ADDR env not set"
          - "port must have value from 0 to 65535"
          - "rank should be in the interval"
          - "Using fsdp only works in distributed training"
        retry: "no"
        specificity: -1
        title: the rendezvous settings are incomplete or not supported here
        fixes:
          - text: On Windows, use the older store
            command: set USE_LIBUV=0
            when: [windows]
          - text: Give the address as tcp://host:port, or set MASTER_ADDR and MASTER_PORT, or let torchrun set them
            unless: [windows, jax]
          - text: Give jax.distributed.initialize() the coordinator_address, num_processes and process_id
            when: jax
        match:
          - "ValueError: Error initializing torch.distributed using tcp:// rendezvous: port number missing"
      - text: " while trying to connect to ("
        regex: 'client socket has timed out after \S+ while trying to connect to \((?<address>[^,]*), (?<port>\d+)\)'
        role: vague
        specificity: 1
        title: nothing answered at the rendezvous address {address}:{port}
        match:
          - "torch.distributed.DistNetworkError: The client socket has timed out after 900s while trying to connect to (gpu01, 29400)."
      - text: " seconds waiting for clients. "
        regex: '(?<joined>\d+)/(?<expected>\d+) clients joined'
        role: vague
        specificity: 1
        title: only {joined} of {expected} joined the rendezvous
        match:
          - "torch.distributed.DistStoreError: Timed out after 601 seconds waiting for clients. 3/4 clients joined."
      - text:
          - "RendezvousTimeoutError"
          - "Timed out initializing process group in store based barrier"
          - "The client socket has failed to connect to any network address"
          - "TCP client failed to connect/validate to host"
          - "connect() timed out"
          - "Wait_for_all_tasks_to_register"
          - "Stopping coordination service as cluster registration failed"
          - ".CoordinationService/RegisterTask"
          - "Failed to connect to GCS"
          - "Unable to connect to GCS"
          - "Could not find any running Ray instance"
        unless: 'retrying|error of type Rendezvous'
        role: vague
        match:
          - "torch.distributed.elastic.rendezvous.api.RendezvousTimeoutError"
          - "RuntimeError: Timed out initializing process group in store based barrier on rank: 1, for key: store_based_barrier_key:1 (world_size=8, worker_count=4, timeout=0:30:00)"
      - text:
          - "Connection refused"
          - "Connection reset by peer"
          - "Connection timed out"
          - "Socket Timeout"
          - "wait timeout after "
          - "No route to host"
          - "Network is unreachable"
          - "Name or service not known"
          - "Temporary failure in name resolution"
          - "host not found"
          - "failed to recv, got 0 bytes"
          - "The connection to the C10d store has failed"
          - "Ping failed, invalid value"
        any_case: true
        frames: '(?m) in (?:_create_c10d_store|_create_tcp_store|_(?:env|tcp)_rendezvous_handler|_store_based_barrier|init_process_group|_assign_worker_ranks)$'
        only: exception
        role: vague
        match:
          - |
            Traceback (most recent call last):
              File "/env/torch/distributed/rendezvous.py", line 177, in _create_c10d_store
                return TCPStore(
            RuntimeError: Connection refused
      - text: ["Socket Timeout", "wait timeout after "]
        frames: '(?m) in next_rendezvous$'
        only: exception
        role: vague
        match:
          - |
            Traceback (most recent call last):
              File "/env/torch/distributed/elastic/rendezvous/static_tcp_rendezvous.py", line 55, in next_rendezvous
                self._store = TCPStore(
            RuntimeError: Socket Timeout
      - text:
          - "The client socket has failed to connect to"
          - "network addresses of ("
        unless: 'errno: 97|IPv6 network addresses|any network address'
        role: warning
        match:
          - "[W socket.cpp:601] [c10d] The client socket has failed to connect to gpu01:29500 (errno: 113 - No route to host)."

  - id: dist.port-in-use
    title: the rendezvous port is taken
    what: The first rank could not listen on the port where the ranks meet.
    why: >-
      Another job on the machine uses the same default port (29500 or 29400), ranks of an earlier
      run are still alive, or the launcher itself was started more than once on the node.
    check: See who listens on the port, with ss -ltnp
    retry: same
    remedy: wait-for-port
    explains: [dist.rendezvous, dist.peer-died, dist.timeout]
    facts:
      - '(?:port: |bind to \S*:)(?<port>\d+)'
    fixes:
      - text: Choose another port. Pass this to deepspeed, before the script's name
        command: --master_port 29617
        when: deepspeed
        unless: [torchrun, accelerate]
      - text: Choose another port. Pass this to accelerate launch, before the script's name
        command: --main_process_port 29617
        when: accelerate
      - text: Choose another port. Pass this to torchrun, before the script's name
        command: --master_port 29617
        when: torchrun
        unless: accelerate
      - text: Choose another port, with the launcher's --master_port, in the script's tcp:// address, or with this variable
        command: export MASTER_PORT=29617
        unless: [torchrun, accelerate, deepspeed]
      - text: See which process uses the port. It may be left from your last run
        command: ss -ltnp sport = :{port|29500}
        unless: windows
      - text: Start one launcher per node, not one per GPU, with srun's --ntasks-per-node=1
        when: slurm
    links:
      - https://github.com/pytorch/pytorch/blob/0100345680abd2ab9053cabf39991e329d843035/torch/distributed/run.py
    rules:
      - text: ["The server socket has failed to listen on", "The server socket has failed to bind"]
        regex: '(?i)address already in use|EADDRINUSE|\b10048\b'
        specificity: 1
        confidence: certain
        title: the rendezvous port {port|it needs} is taken
        match:
          - "RuntimeError: The server socket has failed to listen on any local network address. The server socket has failed to bind to [::]:12355 (errno: 98 - Address already in use)."
          - "torch.distributed.DistNetworkError: The server socket has failed to listen on any local network address. port: 29400, useIpv6: 0, code: -98, name: EADDRINUSE, message: address already in use"
      - text:
          - "RuntimeError: Address already in use"
          - "The server socket has failed to listen on any local network address"
          - "but another process is utilizing it"
          - "Call to bind failed : Address already in use"
          - "Call to bind failed: Address already in use"
        match:
          - "RuntimeError: Address already in use"
      - text: ["ddress already in use", "EADDRINUSE", "[WinError 10048]"]
        only: exception
        specificity: -1
        title: a port that the job needs is taken
        match:
          - "OSError: [Errno 98] Address already in use"

  - id: dist.network
    title: the network connection between ranks failed
    fallout: the network connection between ranks failed
    what: >-
      NCCL, Gloo or MPI could not set up or keep a connection between ranks: over a network
      interface, InfiniBand, or directly between the GPUs of one machine.
    why: >-
      The library chose an interface that does not reach the other nodes (docker0, a management
      network), a port or cable is down, a network plugin is missing, or the machine blocks
      peer-to-peer copies. A rank that died gives some of the same errors.
    check: Run again with NCCL_DEBUG=INFO and read the first NCCL WARN line
    retry: same
    explains: [dist.timeout, dist.peer-died]
    fixes:
      - text: Set NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME to the interface that connects the nodes. This lists the interfaces
        command: ip -br addr
      - text: Test without peer-to-peer copies and InfiniBand, then turn them on again one at a time
        command: export NCCL_P2P_DISABLE=1 NCCL_IB_DISABLE=1
        when: nccl
      - text: In Docker, start the container with --ipc=host and --ulimit memlock=-1
        when: nccl
        unless: [slurm, kubernetes]
      - text: Make NCCL print what failed, and read its first WARN line
        command: export NCCL_DEBUG=INFO
        when: nccl
        unless: nccl-info
    links:
      - https://docs.nvidia.com/deeplearning/nccl/user-guide/docs/troubleshooting/networking_troubleshooting.html
      - https://docs.nvidia.com/deeplearning/nccl/user-guide/docs/env.html
    rules:
      - text:
          - "Bootstrap : no socket interface found"
          - "NET/Socket : no interface found"
          - "No usable listening interface found"
          - "Unable to find address for"
          - "Unable to find interface for"
          - "unsupported gloo device"
        severe: true
        confidence: certain
        retry: "no"
        title: no usable network interface was found
        fixes:
          - text: Compare NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME with this node's interfaces
            command: ip -br addr
        match:
          - "gpu3:811:811 [0] bootstrap.cc:45 NCCL WARN Bootstrap : no socket interface found"
          - "RuntimeError: [enforce fail at gloo/transport/tcp/device.cc:83] ifa != nullptr. Unable to find address for: eth0"
      - text: ["Error: network ", "Failed to initialize any NET plugin"]
        regex: 'Error: network .{1,40} not found|any NET plugin'
        severe: true
        retry: "no"
        title: the network that NCCL was told to use is not available
        fixes:
          - text: Load your cluster's NCCL network plugin, or let NCCL choose the network
            command: unset NCCL_NET NCCL_NET_PLUGIN
        match:
          - "gpu3:811:902 [0] net.cc:579 NCCL WARN Error: network IB not found."
        no_match:
          - "ValueError: network depth must be positive"
      - text:
          - "Got completion from peer"
          - "Got completion with error"
          - "Attempted to connect incompatible devices"
          - "NET/IB: Got CQE with error"
          - "NET/IB: The error is fatal"
          - "Transport retry count exceeded"
          - " completed with error. RC: "
        role: vague
        specificity: 2
        severe: true
        title: a transfer over InfiniBand or another fabric failed
        fixes: &check_the_fabric
          - text: Check the ports on both nodes, and avoid a node whose port is down or unstable
            command: ibstat
          - text: On RoCE, compare NCCL_IB_HCA and NCCL_IB_GID_INDEX with the output of show_gids
        candidates:
          - id: dist.peer-died
        match:
          - "gpu3:811:902 [0] transport/net_ib.cc:1295 NCCL WARN NET/IB : Got completion from peer 10.2.0.9<40211> with error 12, opcode 0, len 0, vendor err 129 (Recv)"
      - text: ["Call to ibv_", "ibv_create_qp failed", "ibv_reg_mr failed"]
        regex: '(?<call>ibv_\w+) failed'
        unless: 'Cannot allocate memory|retrying|_ece failed|ibv_(?:open|query)_device|ibv_fork_init'
        role: vague
        specificity: 2
        severe: true
        title: InfiniBand refused {call}
        fixes: *check_the_fabric
        match:
          - "gpu3:811:902 [0] misc/ibvwrap.cc:190 NCCL WARN Call to ibv_modify_qp failed with error No such device"
      - text:
          - "NET/IB : Got async event"
          - " Got non-fatal async event"
          - " Got async event : "
          - " Got async error event"
          - " async fatal event"
          - "NET/IB: WQE stall"
          - "NET/IB : Unable to open device"
        unless: 'client reregistration|port active|GID table change'
        role: warning
        title: an InfiniBand port reported a fault
        fixes: *check_the_fabric
        match:
          - "gpu3:811:902 [0] transport/net_ib.cc:115 NCCL WARN NET/IB : mlx5_2:1 Got async event : port error"
      - text:
          - "socketStartConnect: "
          - "socketPollConnect: "
          - "SocketPollConnect to "
          - "NCCL WARN Connect to "
          - "Net : Connect to "
          - "Call to connect returned"
          - "Call to connect failed"
          - "socketFinalizeAccept: wrong type"
        regex: 'failed|exceeded|timed out|wrong type'
        unless: 'retrying'
        role: vague
        specificity: 1
        severe: true
        title: NCCL could not connect to another rank
        candidates:
          - id: dist.peer-died
        match:
          - "gpu3:811:902 [0] misc/socket.cc:484 NCCL WARN socketStartConnect: Connect to 172.17.0.1<45021> failed : Software caused connection abort"
        no_match:
          - "gpu3:811:902 [0] NCCL INFO Call to connect returned Connection refused, retrying"
      - text:
          - "Gloo connectFullMesh failed"
          - "] Connect timeout "
          - "] connect: Network is unreachable"
          - "] connect: Connection refused"
          - "] timed out connecting: "
          - "]: No route to host"
          - "ss1.ss_family == ss2.ss_family"
        role: vague
        specificity: 1
        title: Gloo could not connect the ranks to each other
        candidates:
          - id: dist.peer-died
        match:
          - "RuntimeError: Gloo connectFullMesh failed with [../gloo/transport/tcp/pair.cc:144] no error"
      - text:
          - "peer access is not supported between these two devices"
          - "peer mapping resources exhausted"
          - "failed to open CUDA IPC handle"
          - "failed to peer with device"
          - "doesn't support faster communication broadband via P2P or IB"
        specificity: 1
        severe: true
        retry: "no"
        title: the GPUs cannot copy directly to each other
        fixes:
          - text: Copy through host memory instead
            command: export NCCL_P2P_DISABLE=1 NCCL_IB_DISABLE=1
        match:
          - "gpu3:811:902 [1] transport/p2p.cc:287 NCCL WARN Cuda failure 'peer access is not supported between these two devices'"
      - text:
          - "UCX  ERROR "
          - "UCX ERROR "
          - "At least one pair of MPI processes are unable to reach each other"
          - "MPI_ERR_UNREACH"
          - "OFI poll failed"
        role: vague
        title: MPI's network connection failed
        fixes:
          - text: Test over plain TCP, which is slower
            command: export UCX_TLS=tcp,self,sm
        match:
          - "[1700000000.120] [gpu3:811:0] ucp_worker.c:1783 UCX  ERROR no active messages transport to peer: Destination is unreachable"
      - text:
          - "unhandled system error"
          - "ncclSystemError"
          - "ncclInternalError"
          - "internal error - please report this issue to the NCCL developers"
          - "internal error, NCCL version"
          - "NCCL Error 3: internal error"
        unless: 'Connection closed by remote|caught collective operation timeout'
        role: vague
        specificity: -1
        last_resort: true
        confidence: possible
        title: NCCL failed in a system call or a network transfer
        fixes:
          - text: In Docker, give NCCL more shared memory; start the container with --ipc=host or --shm-size=16g
            unless: [slurm, kubernetes]
          - text: Set NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME to the interface that connects the nodes. This lists the interfaces
            command: ip -br addr
          - text: Test without peer-to-peer copies and InfiniBand, then turn them on again one at a time
            command: export NCCL_P2P_DISABLE=1 NCCL_IB_DISABLE=1
          - text: Make NCCL print what failed, and read its first WARN line
            command: export NCCL_DEBUG=INFO
            unless: nccl-info
        candidates:
          - id: host.shm
          - id: dist.peer-died
          - id: host.limit
        match:
          - "RuntimeError: NCCL error in: ProcessGroupNCCL.cpp:911, unhandled system error, NCCL version 2.10.3"
          - "RuntimeError: NCCL Error 2: unhandled system error"
      # PyTorch 2.16. Where NCCL's own reason follows, the rule for that reason wins.
      - text: [" due to error - ", "nccl hit async error on rank ", "Async error on rank "]
        regex: '(?:Aborting process|hit async error|\] Async error) on rank (?<group_rank>\d+)'
        unless: 'remote process exited|invalid usage|unhandled (?:cuda|system) error|internal error'
        role: vague
        specificity: -2
        last_resort: true
        severe: true
        confidence: possible
        title: an NCCL operation failed, and NCCL's reason is not in the log
        candidates: &behind_an_nccl_error
          - id: dist.peer-died
          - id: dist.timeout
        match:
          - "[rank5]:[E302 04:00:26.020 ProcessGroupNCCL.cpp:575] [TC][rank=5][name=0] Aborting process on rank 5 due to error - timeout watchdog detected operation error"
      - text: "DistBackendError: NCCL operation failed"
        only: exception
        role: vague
        specificity: -2
        last_resort: true
        confidence: possible
        title: an NCCL operation failed, and NCCL's reason is not in the log
        candidates: *behind_an_nccl_error
        match:
          - "torch.distributed.DistBackendError: NCCL operation failed"
      - text: ["unhandled cuda error", "ncclUnhandledCudaError"]
        role: vague
        specificity: -2
        last_resort: true
        confidence: possible
        title: a CUDA call failed inside NCCL
        fixes:
          - text: Make NCCL print the CUDA error. Often the GPU memory is full, or the driver is too old for this build
            command: export NCCL_DEBUG=INFO
            unless: nccl-info
          - text: Call torch.cuda.set_device(local_rank) before the first collective, and leave some GPU memory free for NCCL
          - text: Test without peer-to-peer copies
            command: export NCCL_P2P_DISABLE=1
        candidates:
          - id: gpu-memory.exhausted
          - id: setup.driver-mismatch
        match:
          - "RuntimeError: NCCL Error 1: unhandled cuda error"

  - id: dist.duplicate-gpu
    title: two ranks are on the same GPU
    fallout: NCCL refused a call
    what: NCCL needs one GPU for each rank, and found two ranks on one.
    why: >-
      More ranks were started on a node than it has visible GPUs, or the script leaves every rank on
      cuda:0 because it does not select its device before the first collective.
    check: Print torch.cuda.current_device() and torch.cuda.device_count() on each rank
    retry: "no"
    explains: [dist.peer-died, dist.timeout, dist.network]
    fixes:
      - text: Do not start more ranks on a node than the number of GPUs that the job can see
        command: python -c 'import torch; print(torch.cuda.device_count())'
      - text: Call torch.cuda.set_device(int(os.environ["LOCAL_RANK"])) before init_process_group()
        unless: [lightning, trainer]
      - text: Ask for the GPUs with --gpus-per-node, not --gpus-per-task, so that each task sees them all
        when: slurm
    links:
      - https://github.com/NVIDIA/Megatron-LM/issues/661
    rules:
      - text: ["Duplicate GPU detected", "Multiple Ranks are using the same GPU"]
        severe: true
        confidence: certain
        match:
          - "gpu3:811:902 [0] init.cc:545 NCCL WARN Duplicate GPU detected : rank 2 and rank 0 both on CUDA device 1a000"
      - text: ["ncclInvalidUsage", "invalid usage, NCCL version", "invalid usage (run with NCCL_", "NCCL error: invalid usage", "failed: invalid usage"]
        role: vague
        specificity: -1
        last_resort: true
        confidence: possible
        title: NCCL reports invalid usage, most often two ranks on one GPU
        fixes:
          - text: Do not start more ranks on a node than it has GPUs. In each rank, call torch.cuda.set_device(local_rank) before the first collective
          - text: Make NCCL print the reason
            command: export NCCL_DEBUG=WARN
            unless: nccl-info
        candidates:
          - id: dist.mismatch
          - id: dist.network
        match:
          - "RuntimeError: NCCL error in: ProcessGroupNCCL.cpp:957, invalid usage, NCCL version 21.0.3"

  - id: dist.unused-parameters
    title: some parameters got no gradient, so DDP could not finish its step
    what: >-
      DistributedDataParallel expects exactly one gradient for each trainable parameter in each
      step. Some parameters got no gradient, or two.
    why: >-
      A layer was skipped, or an output did not reach the loss. Two gradients come from re-entrant
      activation checkpointing, or from using a parameter outside the wrapped forward.
    check: After backward on one GPU, list the trainable parameters whose grad is None
    retry: "no"
    explains: [dist.timeout, dist.peer-died]
    fixes:
      - text: Freeze or remove the unused parameters. To find them, run one backward pass and see whose .grad is None
    links:
      - https://github.com/pytorch/pytorch/blob/03e266fa83db15f9755e8467ade6968d230d3e17/docs/source/notes/ddp.rst
    rules:
      - text:
          - "Expected to have finished reduction in the prior iteration"
          - "has parameters that were not used in producing"
          - "Parameter indices which did not receive grad"
          - "Encountered gradient which is undefined, but still allreduced by DDP"
        confidence: certain
        keep_general: true
        fixes:
          - text: If layers are skipped on purpose, let DDP look for them, with Trainer(strategy="ddp_find_unused_parameters_true")
            when: lightning
          - text: If layers are skipped on purpose, let DDP look for them
            command: --ddp_find_unused_parameters true
            when: trainer
          - text: If layers are skipped on purpose, let DDP look for them
            command: --find-unused-parameters
            when: fairseq
          - text: If layers are skipped on purpose, pass Accelerator(kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)])
            when: accelerate
            unless: trainer
          - text: If layers are skipped on purpose, use DistributedDataParallel(model, find_unused_parameters=True)
            unless: [lightning, trainer, fairseq, accelerate]
        match:
          - "RuntimeError: Expected to have finished reduction in the prior iteration before starting a new one."
      - text:
          - "Expected to mark a variable ready only once"
          - "has been marked as ready twice"
          - "Gradient computed twice for this partition"
          - " has already been reduced"
        confidence: certain
        title: a parameter got two gradients in one distributed step
        fixes:
          - text: 'Set gradient_checkpointing_kwargs={"use_reentrant": False} in TrainingArguments'
            when: trainer
          - text: Pass use_reentrant=False to torch.utils.checkpoint.checkpoint()
            unless: trainer
          - text: Stop DDP from looking for unused parameters
            command: --ddp_find_unused_parameters false
            when: trainer
          - text: Turn find_unused_parameters off, and use parameters only inside the wrapped forward
            unless: trainer
        match:
          - "RuntimeError: Expected to mark a variable ready only once."
      - text: "Your training graph has changed in this iteration"
        title: the graph changed although DDP was told that it is static
        fixes:
          - text: Remove static_graph=True
        match:
          - "RuntimeError: Your training graph has changed in this iteration, e.g., one parameter is unused in first iteration, but then got used in the second iteration."

  - id: dist.mismatch
    title: the ranks disagree on a collective or on the model
    fallout: a collective gave results that do not agree
    what: >-
      Ranks called different collectives, or the same one with different sizes, or built models
      that differ.
    why: >-
      Something that decides the code's path or a tensor's size differs between ranks: a branch on
      the data or the rank, fewer batches on one rank, a random choice with no seed, or different
      code or settings on one node.
    check: Run once with TORCH_DISTRIBUTED_DEBUG=DETAIL, which compares each collective across ranks
    retry: "no"
    explains: [dist.timeout, dist.peer-died, job.hang]
    fixes:
      - text: Make every rank build the same model and call the same collectives in the same order
      - text: Check that every node has the same code, settings and package versions
      - text: To find the call, run once with this setting, which makes PyTorch compare each collective across ranks
        command: export TORCH_DISTRIBUTED_DEBUG=DETAIL
    links:
      - https://github.com/pytorch/pytorch/blob/03e266fa83db15f9755e8467ade6968d230d3e17/docs/source/notes/ddp.rst
    rules:
      # Those that name rank 0 have a rule of their own, so that they are counted apart.
      - text: ["DDP expects same model across all ranks", "of the same param in process 0"]
        regex: 'but Rank (?<group_rank>(?<comparing>\d+)) has \d+ params, while rank (?<differs_from>0) |\[(?<group_rank>(?<comparing>\d+))\]: params\[.*in process (?<differs_from>0)'
        unless: &no_parameters 'inconsistent 0 params|has 0 params'
        specificity: 1
        detail: 0
        confidence: certain
        title: &different_models the ranks built different models
        match:
          - "RuntimeError: DDP expects same model across all ranks, but Rank 3 has 160 params, while rank 0 has inconsistent 162 params."
          - "RuntimeError: [2]: params[4] in this process with sizes [8, 3] appears not to match sizes of the same param in process 0."
      - text: ["DDP expects same model across all ranks", "of the same param in process 0"]
        regex: 'ranks(?:, but Rank (?<group_rank>(?<comparing>\d+)) has \d+ params, while rank (?<differs_from>\d+))?|in process 0'
        unless: *no_parameters
        confidence: certain
        title: *different_models
        match:
          - "RuntimeError: DDP expects same model across all ranks, but Rank 0 has 162 params, while rank 3 has inconsistent 160 params."
      - text: "Detected mismatch between collectives on ranks"
        regex: 'ranks\. Rank (?<group_rank>(?<comparing>\d+)) is running .*, but Rank (?<differs_from>0) is running'
        severe: true
        specificity: 3
        detail: 1
        match:
          - "RuntimeError: Detected mismatch between collectives on ranks. Rank 2 is running collective: CollectiveFingerPrint(OpType=BARRIER), but Rank 0 is running collective: CollectiveFingerPrint(OpType=REDUCE)"
      - text: "Detected mismatch between collectives on ranks"
        regex: 'ranks\. Rank (?<group_rank>(?<comparing>\d+)) is running .*, but Rank (?<differs_from>\d+) is running'
        severe: true
        specificity: 2
        detail: 1
        match:
          - "RuntimeError: Detected mismatch between collectives on ranks. Rank 0 is running collective: CollectiveFingerPrint(OpType=REDUCE), but Rank 2 is running collective: CollectiveFingerPrint(OpType=BARRIER)"
      # An aborted all-gather leaves zeros, so a count of 0 usually follows a time-out.
      - text: "DDP expects same model across all ranks"
        regex: *no_parameters
        role: symptom
        confidence: possible
        title: DDP's first collective reported a rank with no parameters
        candidates:
          - id: dist.timeout
          - id: dist.network
        match:
          - "RuntimeError: DDP expects same model across all ranks, but Rank 1 has 161 params, while rank 0 has inconsistent 0 params."
      - text:
          - "Detected mismatch between collectives on ranks"
          - "Collectives differ in the following aspects"
          - "Forward order differs across ranks"
          - "disagreement between rank0 and rank"
          - "gradients are inconsistent between workers"
          - " tensor shapes: One rank "
          - "Mismatched operations: One rank did"
          - "Mismatched MPI operations: One rank"
          - "Mismatched data types: One rank"
          - "allgather: invalid tensor size at index"
          - "Cannot apply desired operation due to shape mismatches"
          - "Mismatched NCCL version detected"
          - "mismatch in rank count from procs"
          - "mismatch in info from procs"
        severe: true
        specificity: 1
        match:
          - "RuntimeError: Detected mismatch between collectives on ranks. Rank 1 is running collective: CollectiveFingerPrint(OpType=BARRIER)"
          - "RuntimeError: Mismatched BROADCAST tensor shapes: One rank sent a tensor of shape [8], but another rank sent a tensor of shape [4]."
      - text:
          - "op.preamble.length <= op.nbytes"
          - "op.nread == op.preamble.nbytes"
          - "Received data size doesn't match expected size"
          - "essage truncated : receiv"
          - "MPI_ERR_TRUNCATE"
          - "collective mismatch error"
        regex: '(?<size_refused>op\.(?:preamble|nread)|Received data size|essage truncated|MPI_ERR_TRUNCATE)|collective mismatch'
        severe: true
        title: ranks sent different sizes in one collective
        candidates:
          - id: dist.network
        match:
          - "RuntimeError: [enforce fail at gloo/transport/tcp/pair.cc:446] op.preamble.length <= op.nbytes. 4096 vs 8"

  - id: dist.not-initialized
    title: the process group was used before it was set up
    fallout: there was no process group to use
    what: >-
      The code called torch.distributed, or a framework's parallel state, when no group existed, or
      set it up a second time.
    why: >-
      Code that was written for many GPUs (SyncBatchNorm, DistributedSampler, a barrier) ran without
      a launcher, before init_process_group, or after destroy_process_group.
    check: Print torch.distributed.is_initialized() just before the failing call
    retry: "no"
    fixes:
      - text: Start the script with "torchrun --standalone --nproc-per-node 1" instead of "python", even for one GPU
        unless: torchrun
      - text: Call torch.distributed.init_process_group() before this line, or skip the call where torch.distributed.is_initialized() is false
      - text: In a single process, use BatchNorm instead of SyncBatchNorm (BN instead of SyncBN in a config file), and a plain sampler
        unless: torchrun
    links:
      - https://github.com/pytorch/pytorch/blob/03e266fa83db15f9755e8467ade6968d230d3e17/docs/source/notes/ddp.rst
    rules:
      - text:
          - "efault process group has not been initialized"
          - "Default process group is not initialized"
        confidence: certain
        misleads: true
        match:
          - "ValueError: Default process group has not been initialized, please make sure to call init_process_group."
      - text:
          - "parallel group is not initialized"
          - "parallel combined is not initialized"
          - "DeepSpeed backend not set, please initialize it"
          - "distributed environment is not initialized"
          - "Horovod has not been initialized"
          - "torch.distributed is not yet initialized"
          - "torch.distributed must be initialized"
          - "Invalid process group specified"
          - "is not registered, please create group with torch.distributed.new_group"
          - "You must initialize the accelerate state by calling"
        only: exception
        match:
          - "AssertionError: tensor model parallel group is not initialized"
      - text:
          - "trying to initialize the default process group twice"
          - "parallel group is already initialized"
          - "distributed.initialize should only be called once"
          - "Maybe you called ray.init twice by accident"
        only: exception
        confidence: certain
        title: the process group was set up twice
        fixes:
          - text: Set up the process group only once. Skip the second call if is_initialized() is true, or let the trainer set it up
        match:
          - "RuntimeError: trying to initialize the default process group twice!"
      - text: "initialize() must be called before any JAX "
        only: exception
        confidence: certain
        title: JAX was used before jax.distributed.initialize()
        fixes:
          - text: Call jax.distributed.initialize() first, before anything that makes an array or lists devices
        match:
          - "RuntimeError: jax.distributed.initialize() must be called before any JAX calls that might initialise the XLA backend."

signs:
  # How many ranks there are, and who each is. Most scripts print something of the kind.
  - role: context
    text: [world_size, world size]
    any_case: true
    regex: '(?i)(?<![\w-])(?<!parallel |local |group )world[_ ]size\W{1,60}(?<world_size>[2-9]|[1-9]\d{1,5})\b'
    match: ["Namespace(lr=0.1, world_size=8)", "using world size: 16, data-parallel size: 2", "WORLD_SIZE=4"]
    no_match: ["tp_world_size=2", "LOCAL_WORLD_SIZE=8", "world_size=1", "tensor parallel world size: 2"]
  - role: context
    text: rank
    any_case: true
    regex: '(?i)(?:global_|(?<![\w-])(?<!parallel |local |node |group |[tdpec]p ))rank[ =:]*\d+(?:/| of | out of )(?<world_size>[2-9]|[1-9]\d{1,5})\b'
    match: ["rank 3/8 is ready", "Hello from rank 0 of 2"]
    no_match: ["local rank 3/8", "node_rank 0/2"]
  - role: context
    text: rank
    any_case: true
    regex: '(?i)(?:global_|(?<![\w-])(?<!parallel |local |node |group |[tdpec]p ))rank[ =:]*(?<rank>\d+)\b.{0,80}?\bpid[ =:]*(?<pid>\d+)|(?:\bpid[ =:]*|^\[(?=\d{3,}\]))(?<pid>\d+)\b.{0,80}?(?:global_|(?<![\w-])(?<!parallel |local |node |group |[tdpec]p ))rank[ =:]*(?<rank>\d+)|(?:^|\[)rank[ =:]*(?<rank>\d+)(?:\](?!.*\bpid\b)|:? [a-z](?!.*\bpid\b))'
    match: ["rank 3 on gpu4, pid 4711", "pid=4711 rank=3", "[4711] RANK=3", "[Rank 3] loading data", "Rank 3: started"]
    no_match: ["rank: 16", "LoRA rank 16 on all layers", "local_rank: 1 (pid: 96)"]
  # NCCL looks for optional plugins and libraries, and carries on without them.
  - text:
      - "libnccl-net.so"
      - "libnccl-net-"
      - "libnccl-tuner"
      - "libnccl-profiler"
      - "libnccl-env.so"
      - "libnccl-gin.so"
      - "librccl-net.so"
      - "Failed to open libibverbs.so"
      - "Failed to open libmlx5.so"
      - "NET/IB : No device found"
    regex: 'NCCL (?:INFO|WARN)|/Plugin|^Failed to open|^NET/IB'
    unless: '^[\w.:]*Error\b'
    role: benign
    match:
      - "gpu3:811:811 [0] NCCL INFO NET/Plugin : dlerror=libnccl-net.so: cannot open shared object file: No such file or directory"
  # c10d tries IPv6 first, and looks names up only for its own messages.
  - text:
      - "errno: 97 - Address family not supported by protocol"
      - "The hostname of the client socket cannot be retrieved"
      - "The IPv6 network addresses of"
      - "Unable to resolve hostname to a (local) address"
      - "so ignoring the error"
    unless: '^[\w.:]*Error\b'
    role: benign
    match:
      - "[W socket.cpp:697] [c10d] The client socket cannot be initialized to connect to [localhost]:29500 (errno: 97 - Address family not supported by protocol)."
  - text:
      - "destroy_process_group() was not called before program exit"
      - "process group has NOT been destroyed before we destruct"
      - "- Abort COMPLETE"
      - "did not find any unused parameters in the forward pass"
      - "has failed to shutdown the rendezvous"
      - "has failed to send a keep-alive heartbeat to the rendezvous"
    unless: '^[\w.:]*Error\b'
    role: benign
    match:
      - "gpu3:811:902 [0] NCCL INFO comm 0x55d0 rank 0 nranks 8 cudaDev 0 busId 1a000 - Abort COMPLETE"

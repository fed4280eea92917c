# Ray. The messages are in python/ray/exceptions.py, python/ray/_private and src/ray/core_worker.
causes:
  - id: dist.rendezvous
    rules:
      - text: [Failed to register worker, Unable to register worker with raylet]
        regex: '(?:to|with) [Rr]aylet'
        role: vague
        title: a process could not register with Ray on its node
        fixes: &start-fixes
          - text: Give Ray only the job's CPUs, as in ray.init(num_cpus=8). By default it starts a worker for each core of the machine
            unless: verl
          - text: Give Ray only the job's CPUs (ray_init.num_cpus in older verl). By default it starts a worker for each core of the machine
            command: ray_kwargs.ray_init.num_cpus=8
            when: verl
          - text: Raise the limit on threads before Ray starts
            command: ulimit -u "$(ulimit -Hu)"
          - text: Install the packages that Ray asks for. Its agent dies if grpcio or another of them has the wrong version
            command: pip install "ray[default]"
          - text: Read raylet.out and dashboard_agent.log in Ray's session_latest/logs folder
        candidates: &start-candidates
          - id: host.limit
          - id: setup.version-mismatch
            check: dashboard_agent.log ends with an error from grpcio or opentelemetry
        match:
          - "[2026-02-01 09:00:00,000 E 51 51] core_worker_process.cc:232: Failed to register worker to Raylet: IOError: End of file"
        no_match: ["Failed to register worker 3 with the metrics server"]
      - text: [The current node timed out during startup, The current node has not been updated within]
        only: exception
        title: Ray did not start on this node
        fixes: *start-fixes
        candidates: *start-candidates
        match: ["Exception: The current node timed out during startup. This could happen because some of the raylet failed to startup or the GCS has become overloaded."]
        no_match: ["RuntimeError: the current node has no children"]
      - text: [Starting Ray client server failed, ray client connection timeout]
        only: exception
        title: the Ray client could not get a session on the cluster
        fixes:
          - text: Check the address, and read the ray_client_server logs on the head node
        match: ["ConnectionError: ray client connection timeout"]
        no_match: ["Starting Ray client server on port 10001"]

  - id: dist.peer-died
    rules:
      # The task only passes on the death of another process.
      - text: RayTaskError(
        regex: 'RayTaskError\((?:ActorDied|RayActor|ActorUnavailable|WorkerCrashed|NodeDied|OwnerDied|LocalRayletDied|ObjectLost)Error\)'
        only: exception
        role: symptom
        title: a Ray worker died, and its own error is not in this log
        candidates:
          - id: host.oom
          - id: host.native-crash
        match:
          - |
            Traceback (most recent call last):
              File "main.py", line 9, in <module>
                ray.get(runner.fit.remote())
            ray.exceptions.RayTaskError(ActorDiedError): ray::Runner.fit() (pid=51, ip=10.0.0.2)
              File "runner.py", line 30, in fit
                ray.get(steps)
            ray.exceptions.ActorDiedError: The actor died unexpectedly before finishing this task.
        no_match: ["ray.exceptions.RayTaskError(KeyError): ray::Runner.fit() (pid=51, ip=10.0.0.2)"]
      - text: [LocalRayletDiedError, ray.exceptions.ObjectLostError, ObjectReconstructionFailed, ObjectFetchTimedOutError]
        only: exception
        role: symptom
        title: a Ray node was lost, and the log does not show why
        fixes:
          - text: Read raylet.out and the kernel's log on the node that was lost
        candidates:
          - id: host.oom
          - id: job.preempted
        match: ["ray.exceptions.LocalRayletDiedError: The task's local raylet died. Check raylet.out for more information."]
        no_match: ["retry_exceptions = [LocalRayletDiedError]"]
      - text: [Lost connection with local raylet, Raylet is terminated, the local raylet has died, The raylet exited immediately because]
        role: symptom
        title: Ray's own process on a node ended, and the log does not show why
        fixes:
          - text: Read raylet.out and dashboard_agent.log in Ray's session_latest/logs folder on that node
        candidates:
          - id: host.oom
          - id: host.limit
        unless: '(?i)graceful|Termination is expected'
        match: ["(raylet) Raylet is terminated. Termination is unexpected."]
        no_match: ["Raylet is terminated. Termination is expected."]

  - id: host.oom
    rules:
      - text: may have exceeded K8s pod memory limits
        only: exception
        role: vague
        confidence: possible
        title: a Ray worker died with no exit code, which can happen when its pod runs out of memory
        candidates:
          - id: host.native-crash
        match: ["ray.exceptions.ActorDiedError: The actor died unexpectedly before finishing this task. The worker may have exceeded K8s pod memory limits."]

  - id: dist.timeout
    rules:
      - text: [GetTimeoutError, RayChannelTimeoutError]
        only: exception
        role: symptom
        title: a Ray task gave no result in time
        fixes:
          - text: See whether the task still waits for a GPU or CPU
            command: ray status
        match: ["ray.exceptions.GetTimeoutError: Get timed out: some object(s) not ready."]
        no_match: ["waiting again after GetTimeoutError"]

  - id: job.bad-arguments
    rules:
      - text: [TaskUnschedulableError, ActorUnschedulableError, Cannot provide a placement group, Placement group creation timed out, worker group startup timed out after]
        only: exception
        title: the Ray cluster does not have the resources that the job asked for
        fixes:
          - text: Compare what the job asks for with what the cluster has, then ask for less or add nodes
            command: ray status
        match: ["ValueError: Cannot provide a placement group requiring 8 GPUs (placement_group_specs=[]) within 1800 seconds."]
        no_match: ["Waiting for creating a placement group of specs for 10 seconds"]
      - text: When connecting to an existing cluster,
        regex: must not be provided
        only: exception
        title: ray.init() was given resources for a cluster that already runs
        fixes:
          - text: Pass those options to "ray start", and remove them from ray.init()
        match: ["ValueError: When connecting to an existing cluster, num_cpus and num_gpus must not be provided."]
        no_match: ["When connecting to an existing cluster, give its address"]
      - text: AF_UNIX path length cannot exceed
        only: exception
        title: the path of Ray's temporary folder is too long for a socket
        fixes:
          - text: Give Ray a short path on a local disk
            command: export RAY_TMPDIR=/tmp/$USER
        match: ["OSError: AF_UNIX path length cannot exceed 107 bytes: '/a/long/path/sockets/plasma_store'"]
        no_match: ["OSError: AF_UNIX is not supported"]
      # The job then waits for ever.
      - text: No available node types can fulfill
        role: warning
        title: no node of the Ray cluster has what a task asks for
        fixes:
          - text: Compare what the job asks for with what the cluster has, then ask for less or add nodes
            command: ray status
        match: ["(autoscaler +5s) Error: No available node types can fulfill resource request {'GPU': 16.0}."]
        no_match: ["(autoscaler +5s) Adding 1 node(s) of type worker."]

  - id: data.multiprocessing
    rules:
      - text: [Could not serialize the, "is too large ("]
        regex: 'Could not serialize the (?:function|argument|actor class|put value)|FUNCTION_SIZE_ERROR_THRESHOLD'
        only: exception
        title: Ray cannot send an object to a worker
        fixes:
          - text: Create locks, files and models inside the worker, and pass large data with ray.put()
          - text: Find the part that cannot be sent, with ray.util.inspect_serializability()
        match:
          - "TypeError: Could not serialize the argument <Logger> for a task or actor main.fit"
          - "ValueError: The actor Fit is too large (400 MiB > FUNCTION_SIZE_ERROR_THRESHOLD=95 MiB)."
        no_match: ["ValueError: the image is too large (9000 pixels)"]

  - id: setup.version-mismatch
    rules:
      - text: The cluster was started with
        regex: Version mismatch
        only: exception
        specificity: 1
        confidence: certain
        title: this process and the Ray cluster have different versions of Ray or Python
        fixes:
          - text: Install the versions of Ray and Python that the message gives for the cluster, or start the cluster again from this environment
        match: ["RuntimeError: Version mismatch: The cluster was started with: Ray: 2.40.0 Python: 3.10.12"]
        no_match: ["The cluster was started with 4 nodes"]

  - id: unknown
    rules:
      # These types say nothing, and the error that they carry follows them.
      - text: [RayTaskError(, The actor died because of an error raised in its creation task]
        regex: '(?:RayTaskError\((?:RuntimeError|RayTaskError\S*|Dist\w+Error|EngineDeadError)\):|its creation task,) ray::'
        only: exception
        role: exit
        title: a Ray task failed, and its own error is not in this log
        match: ["ray.exceptions.RayTaskError(RuntimeError): ray::Runner.fit() (pid=51, ip=10.0.0.2)"]
        no_match: ["ray.exceptions.RayTaskError(KeyError): ray::Runner.fit() (pid=51, ip=10.0.0.2)"]
      - text: Job entrypoint command failed with exit code
        regex: 'exit code (?<exit_status>-?\d+)'
        role: exit
        title: a Ray job exited with status {exit_status}, and the log does not show why
        fixes:
          - text: Give rerail the job's whole log, from "ray job logs". This lists the job ids
            command: ray job list
        match: ["Status message: Job entrypoint command failed with exit code 1, last available logs (truncated to 20,000 chars):"]
        no_match: ["Status message: Job finished successfully."]

  - id: setup.missing-module
    rules:
      - text: RuntimeEnvSetupError
        only: exception
        role: vague
        confidence: possible
        title: Ray could not set up the job's runtime_env on a node
        fixes:
          - text: Read runtime_env_agent.log and the runtime_env_setup logs in Ray's session_latest/logs folder
        candidates:
          - id: job.bad-arguments
            check: The runtime_env names a folder or an environment that the node does not have
        match: ["ray.exceptions.RuntimeEnvSetupError: Failed to set up runtime environment."]
        no_match: ["retry_exceptions = [RuntimeEnvSetupError]"]

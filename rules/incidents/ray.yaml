incidents:
  - text: is not a valid Sentinel
    cause: setup.version-mismatch
    title: this Ray's command line does not work with click 8.3 or newer
    fixes:
      - text: Go back to an older click
        command: pip install 'click<8.3'
    links: https://github.com/ray-project/ray/issues/56747
    match: "ValueError: <object object at 0x7f00> is not a valid Sentinel"

  - text: Could not find any running Ray instance
    cause: dist.rendezvous
    title: the job looks for a Ray cluster, and none runs on this machine
    fixes:
      - text: Start a cluster first, or call ray.init() with no address
        command: ray start --head
      - text: If the cluster is on other machines, run the job on its head node
    links: https://github.com/ray-project/ray/issues/8089
    match: "ConnectionError: Could not find any running Ray instance."

  - text: "Failed to connect to Ray at address: http"
    cause: dist.rendezvous
    title: no Ray dashboard answers at the address for jobs
    fixes:
      - text: Start Ray before you submit the job; the dashboard needs the ray[default] package
        command: ray start --head
      - text: If Ray runs and a proxy is set, do not use the proxy for local addresses
        command: export no_proxy=localhost,127.0.0.1,$no_proxy
    links: https://github.com/OpenRLHF/OpenRLHF/issues/415
    match: "ConnectionError: Failed to connect to Ray at address: http://127.0.0.1:8265."

  - text: does not match persisted value
    regex: Session name
    cause: dist.port-in-use
    retry: "no"
    title: an earlier Ray cluster still runs on this port
    fixes:
      - text: If no job needs the old cluster, stop it; this ends all your Ray processes on the machine
        command: ray stop
      - text: Or start the new one on another port
        command: ray start --head --port 6380 --dashboard-port 8266
    links: https://github.com/OpenRLHF/OpenRLHF/issues/415
    match: "AssertionError: Session name session_2 does not match persisted value b'session_1'. Perhaps there was an error connecting to Redis."

  - text: No available agent to submit job
    cause: dist.rendezvous
    title: Ray's agent on the head node is not running
    fixes:
      - text: Raise the limit on processes, then start Ray again. The agent often dies when it reaches that limit
        command: ulimit -u "$(ulimit -Hu)"
      - text: Read why it ended in dashboard_agent.log, in Ray's session_latest/logs folder
    links: https://github.com/verl-project/verl/issues/768
    match: "RuntimeError: Request failed with status code 500: No available agent to submit job, please try again later.."

  - text: [HTTPRequestEntityTooLarge, Request failed with status code 413, You can exclude large files using the 'excludes' option]
    regex: 'excludes|status code 413|HTTPRequestEntityTooLarge'
    frames: '[/\\]ray[/\\]'
    cause: job.bad-arguments
    title: the job's working_dir is too large for Ray to upload
    fixes:
      - text: List checkpoints, data and .git under excludes in the runtime_env, or keep them outside working_dir; this shows what is large
        command: du -ah . | sort -h | tail
    links: https://github.com/verl-project/verl/issues/696
    match: |
      Traceback (most recent call last):
        File "/env/ray/dashboard/modules/job/job_head.py", line 9, in upload_package
      aiohttp.web_exceptions.HTTPRequestEntityTooLarge: Request Entity Too Large

  - text: URI has empty scheme
    cause: job.bad-arguments
    title: a path for results is relative, but it must be absolute
    fixes:
      - text: Convert the path with os.path.abspath(). In Ray Tune and Ray Train, the setting is storage_path
    links: https://github.com/autogluon/autogluon/issues/4186
    match: "pyarrow.lib.ArrowInvalid: URI has empty scheme: './results'"

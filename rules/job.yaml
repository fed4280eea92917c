# Ends that come from outside the job, and jobs that never got going.

causes:
  - id: job.time-limit
    title: the job reached its time limit
    what: The scheduler ended the job when the time that it had asked for ran out.
    why: >-
      The work takes longer than the limit, the queue's default limit applied, or the job hung and
      did nothing until then. Errors after this point come from the shutdown.
    check: Compare the job's elapsed time with its limit
    retry: requeue
    derails: true
    fixes:
      - text: Ask for more time with sbatch's --time. This lists each partition's limit
        command: sinfo -o '%P %l'
        when: slurm
      - text: Ask for more time with qsub's -l walltime=
        when: pbs
      - text: Ask for more time with bsub's -W
        when: lsf
      - text: Raise activeDeadlineSeconds
        when: kubernetes
      - text: Ask for a longer time limit
        unless: [slurm, pbs, lsf, kubernetes]
      - text: Resume from the last checkpoint, with trainer.train(resume_from_checkpoint=True)
        when: trainer
      - text: Let Lightning save and requeue before the limit, with this line in the job script
        command: "#SBATCH --signal=USR1@120"
        when: lightning+slurm
      - text: Save checkpoints during training, and resume from the last one
        unless: [trainer, lightning+slurm]
      - text: If the output stopped long before the end, the job hung. Let rerail detect that sooner
        rerail_options: --hang-timeout 10m
    links:
      - https://manpages.ubuntu.com/manpages/resolute/man1/sbatch.1.html
      - https://www.ibm.com/docs/en/SSWRJV_10.1.0/lsf_command_ref/bsub.__w.1.html
    rules:
      - text:
          - "DUE TO TIME LIMIT"
          - "has exceeded its time limit and its allocation has been revoked"
          - "PBS: job killed: walltime"
          - "PBS: job killed: cput"
          - "TERM_RUNLIMIT"
          - "TERM_CPULIMIT"
          - "TERM_DEADLINE: "
          - "TERM_WINDOW: "
          - "exceeded hard wallclock time"
          - "job exceeded wallclock limit"
          - "Job exceeded its walltime limit"
          - "Job exceeded its cpu time limit"
          - "Job exceeded resource walltime"
          - "Job exceeded resource cput"
          - "The job exceeded allowed job duration"
          - "The job exceeded allowed execute duration"
          - "Job attempt duration exceeded timeout"
          - "Job was active longer than specified deadline"
          - "Pod was active on the node longer than the specified deadline"
          - "MaxRuntimeExceeded"
          - "Job has timed out. Ran "
          - "timed-out and not checkpointable"
          - "has exceeded the maximum execution time of"
        role: ruling
        severe: true
        confidence: certain
        match:
          - "slurmstepd: error: *** JOB 881 ON gpu4 CANCELLED AT 2025-03-02T04:00:11 DUE TO TIME LIMIT ***"
          - "=>> PBS: job killed: walltime 7241 exceeded limit 7200"
          - "TERM_RUNLIMIT: job killed after reaching LSF run time limit."
      - text: ["State: TIMEOUT", "JobState=TIMEOUT"]
        role: ruling
        confidence: certain
        match:
          - "State: TIMEOUT (exit code 0)"
      - text: "qmaster enforced h_rt"
        role: ruling
        severe: true
        title: Grid Engine ended the job at one of its limits, most often the time
        candidates:
          - id: host.oom
            check: qacct -j shows that maxvmem reached the job's h_vmem
        match:
          - "failed       37  : qmaster enforced h_rt, h_cpu, or h_vmem limit"

  - id: job.preempted
    title: the scheduler took the job's nodes away
    what: The job was preempted or evicted, or the scheduler found that one of its nodes had failed.
    why: >-
      You can use low-priority queues and spot machines only until someone else needs them. Nodes
      can also crash or be taken out of service. Your code did not cause this.
    check: Ask the scheduler for the job's final state
    retry: requeue
    derails: true
    fixes:
      - text: Make Slurm put the job back in the queue and keep its log, with this line in the job script
        command: "#SBATCH --requeue --open-mode=append"
        when: slurm
      - text: See why the pod was removed
        command: kubectl get events --sort-by=.lastTimestamp
        when: kubernetes
      - text: Save checkpoints often, and resume from the newest at start-up
      - text: For a job that cannot resume, use a queue or machine that is not preemptible
    links:
      - https://github.com/SchedMD/slurm/blob/0a0e371e0a6146aa310a3a23d1a710586e5fb806/doc/html/preempt.shtml
    rules:
      - text:
          - "DUE TO PREEMPTION"
          - "State: PREEMPTED"
          - "JobState=PREEMPTED"
          - "TERM_PREEMPT"
          - "TERM_REQUEUE_RC"
          - "TERM_RC: "
          - "Preempted in order to admit critical pod"
          - "Preempted by pod "
          - "Preempted by a pod"
          - "PreemptionByScheduler"
          - "Preempted to accommodate a"
          - "Job was evicted."
          - "instance-terminated-no-capacity"
          - "Server.SpotInstanceTermination"
          - "compute.instances.preempted"
          - "Nodes of this job got pre-empted"
          - "Your Spot Task was interrupted"
          - "due to Spot Preemption with exit code"
          - "Spot ITN received. Instance will be interrupted"
          - "preempting to accommodate a higher priority"
        role: ruling
        severe: true
        confidence: certain
        title: the job was preempted
        match:
          - "slurmstepd: error: *** JOB 881 ON gpu4 CANCELLED AT 2025-03-02T04:00:11 DUE TO PREEMPTION ***"
          - "Stopped reason: Your Spot Task was interrupted."
      - text: "DUE TO JOB REQUEUE"
        role: ruling
        severe: true
        title: the job was stopped and put back in the queue
        note: Slurm prints this after a preemption, and when the job or a person runs scontrol requeue.
        match:
          - "slurmstepd: error: *** JOB 881 ON gpu4 CANCELLED AT 2025-03-02T04:00:11 DUE TO JOB REQUEUE ***"
      - text:
          - "DUE TO NODE FAILURE"
          - "error: Node failure on "
          - "State: NODE_FAIL"
          - "JobState=NODE_FAIL"
          - "PBS: job killed: node "
          - "TERM_ZOMBIE: "
          - "Pod was terminated in response to imminent node shutdown"
        role: ruling
        severe: true
        confidence: certain
        title: one of the job's nodes failed
        fixes:
          - text: Submit the job again, and resume from the last checkpoint
          - text: See which node failed, and tell the cluster's staff if it happens again
            command: sinfo -R
            when: slurm
        match:
          - "srun: error: Node failure on gpu17"
      - text:
          - "The node was low on resource: "
          - "The node had condition: "
          - "EvictionByEvictionAPI"
          - "DeletionByTaintManager"
          - "TaintManagerEviction"
        unless: Cancelling deletion
        role: ruling
        severe: true
        title: the pod was evicted
        fixes:
          - text: If the node was low on memory or storage, request as much as the pod really uses
          - text: Save checkpoints to a persistent volume, and resume from the newest at start-up
        match:
          - "Message: The node was low on resource: ephemeral-storage."
        no_match:
          - "Normal  TaintManagerEviction  Cancelling deletion of Pod team/train-0"
      # SkyPilot and AWS Batch say the same whatever took the machine away.
      - text: ["cluster is preempted or failed", "Host EC2 (instance i-"]
        any_case: true
        regex: 'preempted or failed|\) terminated'
        role: symptom
        severe: true
        title: the job's cloud machine disappeared, which most often means that a spot instance was taken back
        match:
          - "Cluster is preempted or failed. Recovering..."
          - "Host EC2 (instance i-0a1b2c3d4e5f) terminated."

  - id: job.cancelled
    asked_to_stop: true
    title: the job was stopped from outside
    fallout: the remaining processes were stopped
    what: A person or a program told the job to stop, by Ctrl-C, scancel or a signal.
    why: >-
      Someone may have stopped it on purpose. Otherwise SIGHUP comes from a closed terminal or SSH
      session, and SIGTERM from a scheduler, a container runtime, or a launcher that saw another
      node fail.
    check: Ask the scheduler who ended the job, and read the other nodes' logs
    retry: "no"
    derails: true
    fixes:
      - text: If you did not stop the job, see who or what did
        command: sacct -j {slurm_job} -o JobID,State%30,ExitCode,Elapsed,Timelimit
        when: slurm
      - text: If you did not stop the job, see who or what did
        command: sacct -X -S now-2days -o JobID,JobName,State%30,ExitCode,Elapsed,Timelimit
        when: slurm
      - text: If you did not stop the job, see what did
        command: kubectl get events --sort-by=.lastTimestamp
        when: kubernetes
      - text: If the job was stopped on purpose, nothing is wrong. Resume from the last checkpoint
      - text: If nobody stopped it on purpose, look for a closed terminal, a time limit or a failure on another node
    links:
      - https://github.com/SchedMD/slurm/blob/284c3b95f08a2dc2478499837b03355e1b9c5c75/doc/man/man1/scancel.1
    rules:
      - text: "KeyboardInterrupt"
        regex: '^(?:\^C)*KeyboardInterrupt\b|Detected KeyboardInterrupt|(?:Received|Caught|Got) KeyboardInterrupt'
        severe: true
        title: the job was interrupted, for example by Ctrl-C
        match:
          - |
            Traceback (most recent call last):
              File "train.py", line 52, in <module>
                loss.backward()
            KeyboardInterrupt
          - "Detected KeyboardInterrupt, attempting graceful shutdown ..."
        no_match:
          - "hint: the loop handles KeyboardInterrupt by saving"
      - text: ["TERM_OWNER: ", "TERM_FORCE_OWNER", "TERM_ADMIN: ", "TERM_EXTERNAL_SIGNAL", "TERM_BUCKET_KILL", "TERM_FORCE_ADMIN", "CANCELLED by "]
        regex: 'TERM_|CANCELLED by \d'
        role: ruling
        confidence: certain
        title: the job was cancelled by its owner or an administrator
        match:
          - "TERM_OWNER: job killed by owner."
      - text: " CANCELLED AT "
        regex: '\*\*\* JOB \S+ (?:ON \S+ )?CANCELLED AT \S+ (?:on \S+ )?(?:\*\*\*|DUE (?i:to SIGNAL))'
        role: symptom
        specificity: 2
        severe: true
        teardown: true
        title: the Slurm job was cancelled
        match:
          - "slurmstepd: error: *** JOB 881 ON gpu4 CANCELLED AT 2025-03-02T04:00:11 ***"
          - "[2025-03-02T04:00:11.020] error: *** JOB 881 ON gpu4 CANCELLED AT 2025-03-02T04:00:11 DUE to SIGNAL Terminated ***"
      - text: " CANCELLED AT "
        regex: '\*\*\* STEP \S+ (?:ON \S+ )?CANCELLED AT \S+ (?:on \S+ )?(?:\*\*\*|DUE (?i:to SIGNAL))'
        role: symptom
        specificity: 1
        severe: true
        confidence: possible
        teardown: true
        title: the Slurm step was cancelled
        note: srun also cancels a step when one of its tasks fails.
        candidates:
          - id: dist.peer-died
        match:
          - "slurmstepd: error: *** STEP 881.0 ON gpu4 CANCELLED AT 2025-03-02T04:00:11 ***"
      - text: [" death signal, shutting down workers", " got signal: ", "killed by signal: Hangup", closing signal SIGHUP]
        regex: 'signal: Hangup|closing signal SIGHUP|Received (?:1|(?:Signals\.)?SIGHUP) death signal|Process \d+ got signal: 1\b'
        role: symptom
        specificity: 1
        severe: true
        title: the job got SIGHUP, which is sent when a terminal or SSH session closes
        fixes:
          - text: Run the job inside tmux or screen, or start it with setsid and send its output to a file; nohup does not protect torchrun
        match:
          - "torch.distributed.elastic.multiprocessing.api.SignalException: Process 7301 got signal: 1"
      - text: [" death signal, shutting down workers", " got signal: ", "srun: interrupt", "srun: sending Ctrl-C", "killed by signal: Interrupt"]
        regex: 'signal: Interrupt|Received (?:2|(?:Signals\.)?SIGINT) death signal|Process \d+ got signal: 2\b|srun: sending Ctrl-C'
        role: symptom
        specificity: 1
        severe: true
        title: the job was interrupted, for example by Ctrl-C
        match:
          - "W0302 04:00:11.020000 7301 torch/distributed/elastic/agent/server/api.py:704] Received Signals.SIGINT death signal, shutting down workers"
      - text:
          - " death signal, shutting down workers"
          - "SignalException: Process "
          - "Received SIGTERM: "
          - "SIGTERMException"
          - "*** SIGTERM received at time"
          - "srun: forcing job termination"
          - "terminated with exit code 143"
          - "interrupted by signal 15"
          - "srun: Force Terminated job"
          - "srun: Force Terminated StepId="
          - "srun: Force Terminated JobId="
        role: symptom
        severe: true
        title: the job was told to stop by a signal
        candidates: &behind_a_term
          - id: job.time-limit
          - id: job.preempted
          - id: dist.peer-died
        match:
          - "torch.distributed.elastic.multiprocessing.api.SignalException: Process 7301 got signal: 15"
          - "srun: Force Terminated StepId=81.0"
        no_match:
          - "Force Terminated 2 idle workers"
      - text: ["failed (exitcode: -15)", "terminated with signal SIGTERM", "exited on signal 15", "terminated with code -15", "return code = -15"]
        regex: '-15\) local_rank: (?<local_rank>\d+) \(pid: (?<pid>\d+)|process \d+ terminated|rank (?<rank>\d+) with PID|code (?:= )?-15\b'
        role: symptom
        specificity: -1
        severe: true
        death: true
        title: a rank got SIGTERM, and its launcher did not send it
        candidates:
          - id: job.preempted
          - id: host.oom
            check: A daemon such as earlyoom, which sends SIGTERM first, logged a kill at that time
        match:
          - "E0302 04:00:11.020000 81 api.py:874] failed (exitcode: -15) local_rank: 1 (pid: 96) of binary: python"
      - text: ["Terminated", " Hangup     "]
        regex: '(?:^|(?:it/s|s/it)[^]]*\] *)Terminated(?:: \d+)?\s*$|(?:line \d+: +\d+|^\[\d+\][+-]?) +(?:Terminated|Hangup)\b'
        role: symptom
        severe: true
        title: the job was told to stop by a signal
        candidates: *behind_a_term
        match:
          - "Terminated"
          - " 40%|####      | 4/10 [00:02<00:03,  1.9it/s]Terminated"
          - "run.sh: line 12:  7301 Terminated              python train.py"
        no_match:
          - "Terminated episodes: 14"
      - text: ["interrupted by signal 2:", "wandb: Ctrl-C pressed", "wandb: Ctrl + C detected"]
        role: symptom
        title: the job was interrupted, for example by Ctrl-C
        match:
          - "Process finished with exit code 130 (interrupted by signal 2: SIGINT)"
      # The scheduler's own deletions, as at a limit, have these words too.
      - text: "Job deleted at request of "
        role: symptom
        severe: true
        title: the job was deleted from the queue
        candidates:
          - id: job.time-limit
        match:
          - "Job deleted at request of root@head1"

  - id: job.hang
    title: the job stopped making progress
    fallout: the job stopped making progress
    what: The job's processes were alive, but a watchdog saw no output or step for too long.
    why: >-
      A rank waits for a collective that another never calls, a loader worker is deadlocked after a
      fork, a read from a network file system blocks, or a GPU kernel never returns.
    check: Get each process's stack with py-spy dump, and look for the one that differs
    retry: same
    explains: [dist.timeout, dist.peer-died]
    fixes:
      - text: Look at rank {culprit} first, because its stack differs from the other ranks
      - text: Run the job again, and let rerail show the stack of every rank when it hangs
        rerail_options: --hang-timeout 10m
        unless: guarded
      - text: Try num_workers=0, and check the storage. The job was waiting for data
        when: waits_for_loader
      - text: If the job was only slow (compiling, saving, skipping data on resume), use a longer timeout
      - text: Let rerail restart the job when it hangs
        rerail_options: --hang-timeout 10m --restarts 3
    links:
      - https://github.com/benfred/py-spy
    rules:
      - text:
          - "Did not get subsequent heartbeat"
          - "Did not get initial heartbeat"
          - "NCCLHangError"
          - "Hang detected after "
          - "Engine iteration timed out. This should never happen"
          - "Watchdog timeout (self.watchdog_timeout="
        severe: true
        match:
          - "Did not get subsequent heartbeat. Waited 600.00 seconds."
      - text: "TimeoutError: RPC call to "
        only: exception
        role: symptom
        match:
          - "TimeoutError: RPC call to execute_model timed out."
      - text: " blocked for more than "
        regex: 'task (?<program>(?:python|pt_)\S*):\d+ blocked for more than \d+ seconds'
        role: warning
        title: "{program} was stuck in the kernel, usually on storage or the GPU driver"
        match:
          - "INFO: task python3:7301 blocked for more than 120 seconds."
      # faulthandler.dump_traceback_later. It ends the process only where it was told to.
      - text: ["Timeout (0:", "Timeout (1:"]
        regex: '^Timeout \(\d+:\d\d:\d\d(?:\.\d+)?\)!'
        role: symptom
        title: the job's own watchdog timed out
        match:
          - "Timeout (0:10:00)!"

  - id: job.bad-arguments
    title: the program refused its command line or configuration
    fallout: a command was refused
    what: The job stopped at start-up, because of an option or setting that is unknown, missing or invalid.
    why: >-
      A name is mistyped or belongs to another version, two settings contradict each other, or the
      shell changed the command: an empty variable, or a space after a line's final backslash.
    check: Run the same command by hand, with --help
    retry: "no"
    fixes:
      - text: Give {option} a valid value. The program's --help lists them
      - text: If the value of {option} comes from a shell variable, check that the variable is set, and put it in quotes
    links:
      - https://github.com/python/cpython/blob/06a5164c5490db9f317a61acabccf78cd8f8854f/Doc/howto/argparse.rst
    facts:
      - '(?:error: argument (?:-\w+/)?|Invalid value for [''"]|Missing option [''"])(?<option>--?[A-Za-z][\w.-]*)'
    rules:
      - text: ["unrecognized arguments: --local-rank", "unrecognized arguments: --local_rank"]
        specificity: 2
        confidence: certain
        title: the launcher passed a local rank option that the script does not take
        fixes:
          - text: Start the job with torchrun, which passes no such option, and read int(os.environ["LOCAL_RANK"])
          - text: Or accept both spellings, with parser.add_argument("--local-rank", "--local_rank", type=int)
        match:
          - "train.py: error: unrecognized arguments: --local-rank=3"
      - text: ["error: unrecognized arguments: ", "Some specified arguments are not used by the HfArgumentParser"]
        regex: '(?:arguments: |Parser: \[''?)(?<argument>[^\s'']*)'
        specificity: 1
        confidence: certain
        title: the program does not take the argument {argument|that it was given}
        fixes:
          - text: In a notebook, call parse_args([]) or parse_known_args(), since the kernel has arguments of its own
            when: notebook-argument
          - text: Remove {argument}, or use the name that this version's --help gives it
            unless: notebook-argument
          - text: Look for an empty variable, a value with spaces and no quotes, or a space after a line's last backslash
            unless: notebook-argument
        match:
          - "train.py: error: unrecognized arguments: --warmup 100"
          - "ValueError: Some specified arguments are not used by the HfArgumentParser: ['--warmup', '100']"
      - text:
          - ": error: argument "
          - ".py: error: "
          - ": error: ambiguous option"
          - ": error: one of the arguments"
          - ": error: too few arguments"
          - ": error: no such option"
          - "FATAL Flags parsing error"
          - "Error: No such option"
          - "Error: Missing option"
          - "Error: Missing argument"
          - "Error: Invalid value for "
          - "error: Parser key "
          - "error: Validation failed: "
          - "error: Configuration check failed"
          - "Error: Got unexpected extra argument"
          - "ERROR: Could not consume arg"
          - "The function received no value for the required argument"
          - "Some keys are not used by the HfArgumentParser"
        unless: ':\d+(?::\d+)?: error: |\(\d+\): error: '
        confidence: certain
        match:
          - "train.py: error: argument --lr: invalid float value: ''"
        no_match:
          - "kernel.cpp:40:7: error: too few arguments to function 'launch'"
      - text: [": invalid int value: '", ": invalid float value: '"]
        regex: ': error: argument \S+: invalid (?<wanted>int|float) value: (?<given>''.+'')'
        specificity: 1
        confidence: certain
        title: "{option|an argument} needs a value of type {wanted}, and got {given}"
        fixes:
          - text: Change {given} to a valid {wanted}, on the command line or in the config file
        match:
          - "train.py: error: argument --epochs: invalid int value: '2.5'"
        no_match:
          - "train.py: error: argument --lr: invalid float value: ''"
      - text: "error: the following arguments are required"
        regex: 'are required(?:: (?<argument>\S.*\S))?'
        unless: ':\d+(?::\d+)?: error: |\(\d+\): error: '
        confidence: certain
        specificity: 1
        title: a required argument is missing
        fixes:
          - text: Add {argument|the missing argument} to the command; in an IDE, put that in the run configuration
          - text: If the command has it already, look for a broken line before it, such as a space after a backslash
        match:
          - "train.py: error: the following arguments are required: --data"
      - text:
          - "Could not append to config"
          - "Error merging override"
          - "Cannot find primary config"
          - "Primary config directory not found"
          - "LexerNoViableAltException"
          - "no viable alternative at input"
          - "' expecting <EOF>"
          - "Missing mandatory value: "
          - "' is not in struct"
          - "MissingConfigException"
          - "ConfigCompositionException"
          - "OverrideParseException"
          - "omegaconf.errors."
        unless: 'Error in call to target|Warning'
        specificity: -1
        title: Hydra or OmegaConf refused the configuration
        fixes:
          - text: Correct the key's name, or add a new key as +key=value; Hydra's --cfg job prints the keys that exist
        match:
          - "Missing mandatory value: optim.lr"
          - "omegaconf.errors.ConfigAttributeError: Missing key seed"
      - text: ["api_key not configured", "No API key configured", "API key must be 40 characters", "WANDB_API_KEY invalid"]
        title: Weights & Biases has no valid API key
        fixes:
          - text: Set WANDB_API_KEY, or log offline
            command: export WANDB_MODE=offline
        match:
          - "wandb.errors.UsageError: api_key not configured (no-tty). call wandb.login(key=[your_api_key])"
      - text:
          - "MisconfigurationException"
          - "argparse.ArgumentError"
          - "argparse.ArgumentTypeError"
          - "absl.flags._exceptions."
          - "click.exceptions."
          - "yaml.constructor.ConstructorError"
          - "DeepSpeedConfigError"
          - "Either train_batch_size or train_micro_batch_size_per_gpu needs to be provided"
          - "validation error for DeepSpeed"
          - "validation errors for DeepSpeed"
          - "is not divisible by micro batch size"
          - "is not divisible by tensor"
          - "is not divisible by total_model_size"
          - "must be divisible by tensor parallel size"
          - "is smaller than max_model_len"
          - "At most one of fp16 and bf16 can be True"
          - "must be evenly divisible by the number of generations"
          - "Please pass the argument `trust_remote_code=True`"
          - "Invalid learning rate: "
          - "in Lightning, but the number of"
          - "in your SLURM bash script, but this variable is not supported"
          - "in the config file and in the code at the same time"
          - "option is mutually exclusive with"
          - "Config name is missing"
        only: exception
        specificity: -2
        title: the job's settings are invalid or contradict each other
        match:
          - "ValueError: Invalid learning rate: -0.1"
      - text: "Non-existent config key: "
        regex: 'config key: (?<key>[\w.]+)'
        only: exception
        specificity: -1
        title: the program's default settings have no key {key}
        fixes:
          - text: If the project has its own copy of the library, such as detectron2, install that copy; another one does not know {key}
          - text: Use the configuration file that was made for this version of the code, or correct the spelling of {key}
          - text: If the key is your own, add {key} to the defaults before merge_from_file()
        match:
          - "KeyError: 'Non-existent config key: MODEL.DEPTH'"
      - text: ["yaml.scanner.ScannerError", "yaml.parser.ParserError"]
        regex: '(?:.*in "(?<path>[^"<]+)", line (?<yaml_line>\d+))?'
        only: exception
        specificity: -1
        title: a YAML file cannot be parsed
        fixes:
          - text: Check line {yaml_line} of {path} and the line before it for a tab, a wrong indent, or a colon with no space after it
            unless: yaml-escape
          - text: Put the value in single quotes, or write a Windows path with forward slashes. In double quotes, a backslash starts an escape
            when: yaml-escape
          - text: If you downloaded the file, check that it is YAML and not a saved web page
            unless: yaml-escape
        match:
          - "yaml.scanner.ScannerError: mapping values are not allowed here\n  in \"run.yaml\", line 4, column 9"
      - text: Unsupported nproc_per_node value
        only: exception
        specificity: -1
        title: torchrun got no valid number of processes
        fixes:
          - text: Give --nproc_per_node a number, or gpu; if it comes from a shell variable, check that the variable is set
        match:
          - "ValueError: Unsupported nproc_per_node value: "
      - text: is greater than the derived max_model_len
        only: exception
        specificity: -1
        title: max_model_len is more than the model supports
        fixes:
          - text: Lower max_model_len to the limit that the message gives, or leave it out
          - text: For longer text, turn on the rope scaling that the model's page describes
        match:
          - "ValueError: User-specified max_model_len (9000) is greater than the derived max_model_len (max_position_embeddings=4096)"
      - text: is longer than the maximum model length of
        only: exception
        specificity: -1
        title: a prompt is longer than max_model_len
        fixes:
          - text: Raise max_model_len to hold the longest prompt and its answer, if the model supports that
          - text: Or filter out the prompts that are too long
        match:
          - "ValueError: The decoder prompt (length 9000) is longer than the maximum model length of 4096."
      - text: skip this example with --skip-invalid-size-inputs-valid-test
        only: exception
        specificity: -1
        title: a sample is longer than the model's maximum length
        fixes:
          - text: Raise --max-source-positions and --max-target-positions, if you train a new model
          - text: Or skip such samples; they then do not count in the scores
            command: "--skip-invalid-size-inputs-valid-test"
        match:
          - "Exception: Size of sample #3 is invalid, skip this example with --skip-invalid-size-inputs-valid-test"
      - text: Must specify batch size either with --max-tokens
        only: exception
        specificity: -1
        title: fairseq was given no batch size
        fixes:
          - text: Set the maximum number of tokens in a batch
            command: "--max-tokens 4096"
        match:
          - "AssertionError: Must specify batch size either with --max-tokens or --batch-size"
      - text: conflicting option string
        regex: 'conflicting option strings?: (?<argument>[\w-]+)'
        only: exception
        specificity: -1
        title: the option {argument} is defined twice
        fixes:
          - text: Remove one of the two definitions of {argument}; in a notebook, make a new parser before you add arguments again
          - text: If a library now defines it too, remove the script's own
        match:
          - "argparse.ArgumentError: argument --lr: conflicting option string: --lr"
      - text: DuplicateFlagError
        regex: 'The flag ''(?<argument>[\w-]+)'''
        only: exception
        specificity: -1
        title: the flag {argument} is defined twice
        fixes:
          - text: In a notebook, restart the kernel; a cell that defines flags can run only once
          - text: If an imported module defines {argument} too, as absl does for log_dir, rename your flag
        match:
          - "absl.flags._exceptions.DuplicateFlagError: The flag 'depth' is defined twice."
      - text: Unknown command line flag 'f'
        only: exception
        specificity: -1
        title: the flags were read from a notebook kernel's own arguments
        fixes:
          - text: Define the flag that the kernel passes
            command: flags.DEFINE_string("f", "", "kernel")
        match:
          - "absl.flags._exceptions.UnrecognizedFlagError: Unknown command line flag 'f'"
      - text: could not determine a constructor for the tag
        regex: '2002:python/'
        only: exception
        specificity: -1
        title: the YAML file has a tag that this loader refuses
        fixes:
          - text: Replace the tagged value with a plain list, number or string
          - text: Or, only for a file that you trust, read it with yaml.unsafe_load(), which can run code
        match:
          - "yaml.constructor.ConstructorError: could not determine a constructor for the tag 'tag:yaml.org,2002:python/tuple'"
      - text: ["not found in the base model. Please check the target modules", "Please specify `target_modules`"]
        only: exception
        specificity: -2
        title: the job's settings are invalid or contradict each other
        fixes:
          - text: Set target_modules="all-linear" in LoraConfig, or use the layer names that print(model) shows
        match:
          - "ValueError: Target modules {'q_proj'} not found in the base model. Please check the target modules and try again."
      - text:
          - "persistent_workers option needs num_workers > 0"
          - "prefetch_factor option could only be specified in multiprocessing"
        only: exception
        specificity: -2
        title: the job's settings are invalid or contradict each other
        fixes:
          - text: Set num_workers to 1 or more, or leave out persistent_workers and prefetch_factor
        match:
          - "ValueError: persistent_workers option needs num_workers > 0"
      - text: "but you didn't pass an `eval_dataset`"
        only: exception
        specificity: -2
        title: the job's settings are invalid or contradict each other
        fixes:
          - text: Pass eval_dataset to the trainer, or set eval_strategy="no"
        match:
          - "ValueError: You have set `args.eval_strategy` to steps but you didn't pass an `eval_dataset` to `Trainer`."
      - text: ["max_steps must be set to a positive value", "max_steps has to be specified"]
        only: exception
        specificity: -2
        title: the job's settings are invalid or contradict each other
        fixes:
          - text: Set max_steps to samples times epochs, divided by the effective batch. A streaming dataset has no length
        match:
          - "ValueError: args.max_steps must be set to a positive value if dataloader does not have a length, was -1"
      - text: "already exists and is not empty. Use --overwrite_output_dir"
        only: exception
        specificity: -2
        title: the job's settings are invalid or contradict each other
        fixes:
          - text: Give this run a new output_dir, or resume the old run with resume_from_checkpoint
        match:
          - "ValueError: Output directory (out) already exists and is not empty. Use --overwrite_output_dir to overcome."
      - text: "--load_best_model_at_end requires"
        only: exception
        specificity: -2
        title: the job's settings are invalid or contradict each other
        fixes:
          - text: Give eval_strategy and save_strategy the same value, and make save_steps a multiple of eval_steps
        match:
          - "ValueError: --load_best_model_at_end requires the save and eval strategy to match"
      - text: "DeepSpeed Zero-3 is not compatible with"
        only: exception
        specificity: -2
        title: the job's settings are invalid or contradict each other
        fixes:
          - text: Remove device_map and low_cpu_mem_usage from from_pretrained(); ZeRO-3 places the weights itself
        match:
          - "ValueError: DeepSpeed Zero-3 is not compatible with `low_cpu_mem_usage=True` or with passing a `device_map`."
      - text: ["Check batch related parameters", "Please correct the following DeepSpeed config values"]
        only: exception
        specificity: -2
        title: the DeepSpeed config and the job's settings disagree
        fixes:
          - text: With Trainer or Accelerate, set the values that the message names to "auto" in the DeepSpeed config
            when: [transformers, accelerate]
          - text: Make train_batch_size equal train_micro_batch_size_per_gpu times gradient_accumulation_steps times the number of GPUs, or leave it out
        match:
          - "AssertionError: Check batch related parameters. train_batch_size is not equal to micro_batch_per_gpu * gradient_acc_step * world_size 64 != 4 * 1 * 8"
      - text: ["ValueError", "AssertionError"]
        frames: '(?:transformers/(?:training_args|hf_argparser)|megatron/(?:training/)?arguments|megatron/core/(?:model_parallel|transformer/transformer)_config|vllm/engine/arg_utils)\.py in (?!(?s:.*)\.py in )'
        only: exception
        specificity: -4
        title: the job's settings are invalid or contradict each other
        match:
          - |
            Traceback (most recent call last):
              File "/env/transformers/training_args.py", line 1590, in __post_init__
                raise ValueError(message)
            ValueError: --save_steps must be an integer if bigger than 1: 2.5
      - text:
          - "Batch job submission failed: "
          - "error: Unable to allocate resources: "
          - "error: Unable to create step for job"
          - "error: Invalid generic resource"
          - "srun: unrecognized option"
          - "invalid partition specified"
          - "There are not enough slots available in the system"
        unless: 'already completing|Unable to contact|timed out|temporarily'
        title: the scheduler or launcher refused the job's request for resources
        fixes:
          - text: Do not ask for more tasks, GPUs or memory than the allocation or partition has
        match:
          - "srun: error: Unable to create step for job 881: More processors requested than permitted"
      - text: ": command not found"
        regex: ': (?<argument>--?[A-Za-z][^\s:]*): command not found'
        specificity: 1
        role: vague
        title: the shell ran the option {argument} as a command
        fixes:
          - text: End the line before that option with a backslash, and put no space or comment after the backslash
        match:
          - "run.sh: line 9: --epochs=3: command not found"
      - text: " validation error"
        regex: 'validation errors? for \w*(?:Config|Arg|Settings|Params)'
        only: exception
        specificity: -2
        title: the job's settings are invalid or contradict each other
        match:
          - "pydantic_core._pydantic_core.ValidationError: 2 validation errors for TrainConfig"

signs:
  - role: situation
    tag: notebook-argument
    when: job.bad-arguments
    regex: 'unrecognized arguments: -+f[ =]\S*kernel'
    match: "ipykernel_launcher.py: error: unrecognized arguments: -f /run/kernel-1.json"
  - role: situation
    tag: yaml-escape
    when: job.bad-arguments
    regex: 'found unknown escape character|expected escape sequence of'
    match: "yaml.scanner.ScannerError: while scanning a double-quoted scalar found unknown escape character 'd'"

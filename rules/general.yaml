# What is left when no family knows better, and the wrappers that only carry another error.
causes:
  - id: python.exception
    title: an exception was not caught
    fallout: "{type|an exception} was raised"
    retry: "no"
    what: The program raised an exception that rerail has no more specific rule for.
    why: >-
      It is most likely a bug in the script or its configuration, so a restart will fail in the same
      way. The verdict points at the last frame that is outside the installed packages.
    check: Read the traceback from the marked frame down
    fixes:
      - text: Make Hydra show the whole traceback
        command: export HYDRA_FULL_ERROR=1
        when: hydra
        unless: frame_line
    links:
      - https://github.com/python/cpython/blob/main/Lib/traceback.py
    rules:
      - event: any-exception
        role: vague
        title: uncaught {type}
      # TensorFlow puts a stack of its own between these words and the error.
      - text: [": in user code:", ": Graph execution error:", ": Exception encountered when calling "]
        regex: '^(?<type>[\w.]+): '
        only: exception
        role: vague
        specificity: -20
        last_resort: true
        title: uncaught {type}
        match: ["ValueError: in user code:"]
      - text: "Boolean value of Tensor with more than one value is ambiguous"
        only: exception
        title: a tensor with several values was used as True or False
        fixes:
          - text: In a condition, write "x is not None", x.any() or x.all(); join masks with & and |, not "and" and "or"
          - text: If the line computes a loss, create the loss object first and then call it, as in nn.CrossEntropyLoss()(output, labels)
        match: ["RuntimeError: Boolean value of Tensor with more than one value is ambiguous"]
      - text: ["before Module.__init__() call", "object has no attribute '_modules'"]
        only: exception
        title: a module was used before nn.Module set it up
        fixes:
          - text: Make super().__init__() the first line of the module's __init__
        match: ["AttributeError: cannot assign module before Module.__init__() call"]
      - text: 'is missing the required "forward" function'
        only: exception
        title: a module that has no forward() was called
        fixes:
          - text: Check the spelling of forward, and that it is indented as a method of the class, not inside __init__
          - text: If it is a ModuleList or ModuleDict, which cannot be called, loop over it or use nn.Sequential
        match: ['NotImplementedError: Module [Net] is missing the required "forward" function']
      - text: "(torch.nn.Parameter or None expected)"
        only: exception
        title: a plain tensor was assigned to a parameter
        fixes:
          - text: To change its values, call copy_() on the parameter inside "with torch.no_grad():"
          - text: To replace it, assign nn.Parameter(tensor), with any .cuda() inside the parentheses, before you build the optimizer
        match: ["TypeError: cannot assign 'torch.FloatTensor' as parameter 'bias' (torch.nn.Parameter or None expected)"]
      - text: [") must be Tensor, not ", "received an invalid combination of arguments - got ("]
        regex: '(?:must be Tensor, not |(?:conv\w+|linear)\(\) received an invalid combination of arguments - got \()(?<given>tuple|list|dict|numpy\.ndarray|collections\.OrderedDict|\w+Outputs?\w*)\b'
        only: exception
        title: a layer or loss got {given} instead of a tensor
        fixes:
          - text: Convert the array with torch.from_numpy(x).float(), and move it to the model's device
            when: given-array
          - text: Take the tensor from the result, as in output[0], output.logits or output["out"]. The layer or model before it returns several values
            unless: given-array
          - text: If it is the batch, unpack it first, as in images, labels = batch; join a list of tensors with torch.stack()
            unless: given-array
        match:
          - "TypeError: linear(): argument 'input' (position 1) must be Tensor, not tuple"
          - "TypeError: conv2d() received an invalid combination of arguments - got (numpy.ndarray, Parameter, NoneType)"
      - text: ["too many dimensions 'str'", "invalid data type 'str'", "invalid data type 'numpy.str_'"]
        only: exception
        title: text was put into a tensor
        fixes:
          - text: Map each label to a number first, and convert numbers that were read as text with int() or float()
        match: ["ValueError: too many dimensions 'str'"]
      - text: "Could not infer dtype of NoneType"
        only: exception
        title: None was put into a tensor
        fixes:
          - text: Find the sample whose label or field is missing, and correct it or leave it out
          - text: If the value is a token id, the tokenizer lacks that token; set its pad_token or eos_token
        match: ["RuntimeError: Could not infer dtype of NoneType"]
      - text: "expected np.ndarray (got "
        unless: 'got numpy\.ndarray'
        only: exception
        title: torch.from_numpy() got something that is not a NumPy array
        fixes:
          - text: Use torch.as_tensor(x), which also takes a tensor, a list or a number
        match: ["TypeError: expected np.ndarray (got Tensor)"]
      - text: "object has no attribute '"
        regex: '''(?<given>numpy\.ndarray|tuple|list)'' object has no attribute ''(?:cuda|to|cpu|detach|dim|unsqueeze|permute)'''
        only: exception
        title: the code expected a tensor, but got a {given}
        fixes:
          - text: Convert the array with torch.from_numpy(x); if it is meant to be an array, remove the call
            when: given-array
          - text: Take the tensor from the result, as in output[0], or join the items with torch.stack()
            unless: given-array
          - text: If these are the labels, return numbers from the dataset. The loader puts strings in a tuple, not in a tensor
            unless: given-array
        match: ["AttributeError: 'tuple' object has no attribute 'cuda'"]
      - text: ["pic should be PIL Image or ndarray", "img should be PIL Image", "pic should be Tensor or ndarray", "Input tensor should be a torch tensor", "img should be Tensor Image"]
        only: exception
        title: a transform got the image in a form that it does not take
        fixes:
          - text: Order the transforms as Resize and crops, then ToTensor once, then Normalize; leave ToTensor out if the image is a tensor already
          - text: If the image is a NumPy array, convert it first with PIL.Image.fromarray(), or start with transforms.ToPILImage()
        match: ["TypeError: img should be PIL Image. Got <class 'numpy.ndarray'>"]
      - text: "not supported between instances of 'float' and 'str'"
        regex: '^TypeError: ''<=?'''
        only: exception
        title: a setting that should be a number is text
        fixes:
          - text: In a YAML file write 1.0e-4, not 1e-4, which PyYAML reads as text; or convert the value with float()
          - text: If it comes from argparse, give that argument type=float
        match: ["TypeError: '<=' not supported between instances of 'float' and 'str'"]
      - text: "Sum of input lengths does not equal the length of the input dataset"
        only: exception
        title: the sizes given to random_split() do not add up to the dataset's length
        fixes:
          - text: Compute the last size as len(dataset) minus the others; check too that len(dataset) is what you expect
        match: ["ValueError: Sum of input lengths does not equal the length of the input dataset!"]
      - text: "DataLoader with IterableDataset: expected unspecified"
        only: exception
        title: a streaming dataset cannot be shuffled or sampled by the DataLoader
        fixes:
          - text: Remove shuffle and sampler from the DataLoader, and shuffle in the dataset itself
        match: ["ValueError: DataLoader with IterableDataset: expected unspecified shuffle option, but got shuffle=True"]
      - text: "embed_dim must be divisible by num_heads"
        only: exception
        title: the attention's width cannot be split evenly among its heads
        fixes:
          - text: Choose a number of heads that divides embed_dim (d_model), or project the input to such a width first
        match: ["AssertionError: embed_dim must be divisible by num_heads"]
      - text: "some parameters appear in more than one parameter group"
        only: exception
        title: the optimizer got the same parameter in two groups
        fixes:
          - text: Make sure that no parameter matches the filters of two groups, and put a tied or shared weight in one group only
        match: ["ValueError: some parameters appear in more than one parameter group"]
      - text: "codec can't encode character"
        regex: '''(?:ascii|charmap|gbk|latin-1|cp\d+)'' codec'
        only: exception
        title: text was written in an encoding that lacks some of its characters
        fixes:
          - text: Pass encoding="utf-8" to open(), or set PYTHONUTF8=1 for the job, which also covers print()
        match: ["UnicodeEncodeError: 'charmap' codec can't encode character '\\u2588' in position 4"]
      - text: "Target is multiclass but average='binary'"
        only: exception
        title: a metric for two classes got more than two
        fixes:
          - text: Pass average="macro" or average="weighted" to the metric
        match: ["ValueError: Target is multiclass but average='binary'."]
      - text: ["Sample larger than population", "Cannot take a larger sample than population"]
        only: exception
        title: the code tried to sample more items than there are
        fixes:
          - text: Check that the data was found, and that each class or clip has at least as many items as the code samples
          - text: Or sample fewer items, by lowering the setting for shots, points or batch size
        match: ["ValueError: Sample larger than population or is negative"]

  - id: unknown
    title: the job failed, and the log does not show why
    fallout: a process exited with an error
    retry: same
    what: The log says that a process failed, but that process's own error is not in the log.
    why: >-
      Its output went to another file (one for each rank, or Slurm's other file, .out or .err), or
      was lost in a buffer. Or it printed nothing, because it was killed or called exit.
    check: Find the output of the rank that ended first
    fixes:
      - text: 'Run "rerail explain" on all of the job''s output: the .out and .err files, and the logs of every node and rank'
        unless: guarded
      - text: If torchrun has --redirects or --log-dir, look for the tracebacks in its log folder. With --tee 3 it also prints them
        when: torchrun
      - text: Make Python print its stack when it crashes, and turn off output buffering
        command: export PYTHONFAULTHANDLER=1 PYTHONUNBUFFERED=1
      - text: Look for a call to sys.exit or os._exit, or a shell command that failed silently
        when: guarded
      - text: Or let rerail watch the next run, to see how each process ends
        rerail_options: ""
        unless: guarded
    links:
      - https://github.com/pytorch/pytorch/blob/main/torch/distributed/elastic/multiprocessing/errors/__init__.py
    rules:
      - text: "failed (exitcode: "
        regex: 'exitcode: (?<exit_status>-?\d+)\) local_rank: (?<local_rank>\d+) \(pid: (?<pid>\d+)'
        role: exit
        specificity: 2
        title: a rank exited with status {exit_status}, and the log does not show why
        match: ["E0304 10:00:07.120000 81 api.py:874] failed (exitcode: 3) local_rank: 5 (pid: 96) of binary: /usr/bin/python"]
      - text: "exitcode  : "
        regex: 'exitcode +: (?<exit_status>-?\d+) \(pid'
        role: exit
        match: ["  exitcode  : 1 (pid: 96)"]
      - text: "forcefully exiting via"
        regex: 'shutdown process (?<signalled_pid>\d+)'
        role: exit
        specificity: -1
        names_rank: false
        match: ["W0304 10:00:37.120000 81 api.py:916] Unable to shutdown process 95 via 15, forcefully exiting via 9"]
      - text: ["closing signal SIG", "Killing subprocess ", "Terminating process "]
        regex: 'process (?<signalled_pid>\d+)(?: closing| via|\s*$)'
        role: exit
        specificity: -1
        names_rank: false
        match:
          - "W0304 10:00:07.120000 81 api.py:900] Sending process 95 closing signal SIGTERM"
          - "[2026-03-04 10:00:07,120] [INFO] [launch.py:316:sigkill_handler] Killing subprocess 95"
      - text: "Forcefully terminating all other processes"
        regex: 'PID (?<pid>\d+) terminated with code (?<exit_status>[1-9]\d*)'
        role: exit
        specificity: 2
        teardown: true
        title: a rank exited with status {exit_status}, and the log does not show why
        match: ["[rank: 3] Child process with PID 97 terminated with code 1. Forcefully terminating all other processes to avoid zombies"]
      - text: [": Terminating StepId", "srun: Terminating job step", "srun: Job step aborted", "DUE TO TASK FAILURE"]
        role: exit
        specificity: -1
        names_rank: false
        teardown: true
        match: ["srun: Terminating StepId=81.0"]
      - text: ["syntax error near unexpected token", "syntax error: unexpected end of file", "unexpected EOF while looking for matching"]
        regex: '^(?<script>\S+): line (?<script_line>\d+): '
        role: exit
        specificity: 3
        retry: "no"
        title: the shell could not parse line {script_line} of {script}
        fixes:
          - text: Check the script's quotes and brackets, and that it has no Windows line endings
            command: bash -n {script}
        match: ["job.sh: line 12: syntax error near unexpected token `fi'"]
      - text: ": Terminated"
        regex: 'srun: error: [\w.-]+: tasks? (?:[\d,-]*[,-])?(?<task>\d+): Terminated'
        role: exit
        specificity: -1
        names_rank: false
        match: ["srun: error: gpu12: tasks 4-7: Terminated"]
      # Open MPI wraps this sentence, so the signal may be on the next line.
      - text: " noticed that process rank "
        regex: 'process rank (?<rank>\d+) with PID \S+ on node(?: (?<host>\S+))?'
        role: exit
        match: ["prterun noticed that process rank 5 with PID 880 on node gpu3 exited on"]
      - text: "Process name: ["
        regex: 'Process name: \[(?:\[\d+,\d+\]|[^],]+@\d+),(?<rank>\d+)\]'
        role: exit
        specificity: 1
        match: ["  Process name: [[4107,1],2]", "   Process name: [prterun-gpu3-880@1,2]"]
      # A notebook's runner prints the cell, and then the cell's own traceback.
      - text: ["CellExecutionError: An error occurred while executing", "PapermillExecutionError:"]
        only: exception
        role: exit
        title: a notebook's cell failed, and the log does not show why
        match: ["nbclient.exceptions.CellExecutionError: An error occurred while executing the following cell:"]
      - text: ["Set the environment variable HYDRA_FULL_ERROR=1"]
        role: exit
        specificity: -1
        names_rank: false
        match: ["Set the environment variable HYDRA_FULL_ERROR=1 for a complete stack trace."]
      - text: ["exits with return code = ", "exited with exit code ", "Exited with exit code ", "terminated with exit code ", "terminated with code "]
        regex: '(?:srun: error: (?<host>[\w.-]+): (?:task (?<task>\d+)|tasks \S+): Exited with |[Pp]rocess (?<local_rank>\d+) terminated.*?)?(?:code = |exit code |with code )(?<exit_status>-?[1-9]\d*)'
        role: exit
        specificity: 1
        title: a process exited with status {exit_status}, and the log does not show why
        match:
          - "srun: error: gpu12: task 3: Exited with exit code 1"
          - "[2026-03-04 10:00:07,120] [ERROR] [launch.py:322:sigkill_handler] ['python', 'train.py'] exits with return code = 1"
          - "torch.multiprocessing.spawn.ProcessExitedException: process 1 terminated with exit code 2"
        no_match: ["container trainer exited with exit code 0"]
      - text:
          - "Waiting for W&B process to finish... (failed"
          - "a non-zero exit code. Per user-direction"
          - "processes exited with non-zero status"
          - "BAD TERMINATION OF ONE OF YOUR APPLICATION"
          - "MPI_ABORT was invoked on rank"
          - "Root Cause (first observed failure)"
          - "Program failed with code"
          - "failed with return code list:"
          - "Reporting training FAILURE"
        role: exit
        match: ["wandb: Waiting for W&B process to finish... (failed 1)."]
      - text: [ChildFailedError, ProcessRaisedException, RemoteTraceback, " in DataLoader worker process ", " in pin memory thread for device", " in replica ", "queue.Empty", EngineDeadError, "RuntimeError: Executor failed.", "Engine core initialization failed", "Engine process failed to start", "WorkerProc initialization failed", "An error occurred while generating the dataset", "SystemExit: ", "look up to see its traceback", TrainingFailedError, failed in the TorchScript interpreter, "Trials did not complete", "failed to import on the worker"]
        only: exception
        role: exit
        match: ["torch.distributed.elastic.multiprocessing.errors.ChildFailedError: "]
      - text: "returned non-zero exit status"
        regex: 'python|torchrun|deepspeed|\.py\b|srun'
        only: exception
        role: exit
        match: ["subprocess.CalledProcessError: Command '['/usr/bin/python', 'train.py']' returned non-zero exit status 1."]
      # Accelerate raises its child's failure from a RuntimeError that is empty unless --quiet is on.
      - text: RuntimeError
        regex: '^RuntimeError\s*$'
        frames: 'accelerate/commands/launch\.py in '
        only: exception
        role: exit
        specificity: -1
        names_rank: false
        match:
          - |
            Traceback (most recent call last):
              File "/env/accelerate/commands/launch.py", line 1049, in _run_subprocess
            RuntimeError
      - event: cut-traceback
        role: exit
        title: the log has only the start of a traceback, without its exception
        fixes:
          - text: Give rerail the rest of the traceback; its last line names the error
      # src/run/watch/intended_end.c sees these.
      - event: exited-by-itself
        role: exit
        specificity: 4
        retry: "no"
        title: the script exited by itself with status {exit_status}, without an error
        fixes:
          - text: Read the condition around line {frame_line}, which decides to exit. If the script gave a message, it is at the end of the output
          - text: Look for the "raise SystemExit" that ended the script. If it gave a message, that is at the end of the output
            unless: frame_line
      - event: timed-out
        role: exit
        specificity: 4
        retry: "no"
        title: the job's own timeout command ended it after {timeout_seconds}
        fixes:
          - text: If the job needs more time, increase the duration in the timeout command
          - text: If you use timeout to catch a hang, remove it, and let rerail restart the job when it makes no progress
            rerail_options: --hang-timeout 10m --restarts 3
      - event: exited-as-timeout
        role: exit
        specificity: 3
        retry: "no"
        title: the job exited with status 124, as the timeout command does when its time is up
        fixes:
          - text: Look for a timeout command in the job's scripts, and increase its duration if the job needs more time

  - id: job.shrink-failed
    title: a smaller batch changed the job's effective batch
    retry: "no"
    what: After --shrink, the job took more or fewer samples for each optimizer step than before, so rerail ended it.
    why: >-
      Only one of the two settings, batch size and gradient accumulation, took effect. A
      configuration file, the launcher or the code overrides the other.
    check: Print the length of a batch, and count the batches between two optimizer steps
    fixes:
      - text: Find where the batch size and the accumulation are really set; halve the first and double the second there
      - text: If other arguments set them, name those with --batch-arg and --accumulation-arg
    links:
      - https://github.com/huggingface/accelerate/blob/main/docs/source/usage_guides/gradient_accumulation.md
    rules:
      - event: shrink-failed
        role: ruling
        confidence: certain
        title: the effective batch went from {effective_batch_before} to {effective_batch} after --shrink, so rerail ended the job
        note: Each process took {accumulation} x {batch_size} samples for a step.

  - id: job.preempted
    rules:
      # With GraceTime, Slurm ends the job's steps as it does for a cancel. Only scontrol tells why.
      - event: preempted
        role: ruling
        confidence: certain
        title: the job was preempted
        note: Slurm marked the job for preemption at {preempt_time}, and told its steps to stop.

signs:
  - role: situation
    tag: given-array
    when: python.exception
    regex: '(?:not |got \(|: '')numpy\.ndarray'
    match: "AttributeError: 'numpy.ndarray' object has no attribute 'cuda'"
  - role: situation
    tag: openmmlab
    when: python.exception
    frames: '[/\\]mm(?:det|det3d|engine|cv|seg|yolo)[/\\]'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/mmengine/dataset/base_dataset.py", line 9, in _serialize_data
      ValueError: need at least one array to concatenate

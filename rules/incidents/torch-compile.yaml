incidents:
  - text:
      - Dynamo is not supported on Python 3.
      - torch.compile is not supported on Python 3.
      - not yet supported for torch.compile
    regex: 'Python (?<python>3\.\d+)\+'
    cause: model.compile
    title: torch.compile in this PyTorch does not support Python {python}
    fixes:
      - text: Upgrade PyTorch; Python 3.11 needs 2.1, Python 3.12 needs 2.4, and Python 3.13 needs 2.6
        command: pip install -U torch torchvision
      - text: Or use a Python older than {python}, or remove the call to torch.compile
    links:
      - https://github.com/pytorch/pytorch/issues/120233
      - https://github.com/pytorch/pytorch/issues/144048
    match: "RuntimeError: Dynamo is not supported on Python 3.12+"

  - text: Cannot find a working triton installation
    cause: setup.missing-module
    title: torch.compile needs Triton, which is missing or too old
    fixes:
      - text: Let pip install the Triton that this PyTorch requires. This command does not change PyTorch
        command: pip install torch
        unless: windows
      - text: "On Windows, install the triton-windows for your PyTorch: 3.2 for PyTorch 2.6, 3.3 for 2.7, and 3.4 for 2.8"
        when: windows
      - text: Or run without torch.compile
        command: export TORCHDYNAMO_DISABLE=1
    links:
      - https://github.com/pytorch/pytorch/issues/136361
      - https://github.com/analogdevicesinc/ai8x-training/issues/329
    match: "torch._inductor.exc.TritonMissing: Cannot find a working triton installation. Either the package is not installed or it is too old."

  - text:
      - recompile_limit reached
      - cache_size_limit reached
      - FailOnRecompileLimitHit
    cause: model.compile
    title: torch.compile compiled one function too many times, and fullgraph=True does not let it run uncompiled
    fixes:
      - text: Raise the limit before the first call
        command: torch._dynamo.config.cache_size_limit = 64
      - text: If the shapes keep changing, pad them to a few sizes, or pass dynamic=True to torch.compile
      - text: Or remove fullgraph=True
    links:
      - https://github.com/pytorch/pytorch/issues/167504
      - https://github.com/microsoft/dion/issues/23
    match: "torch._dynamo.exc.FailOnRecompileLimitHit: recompile_limit reached with fullgraph=True."

  - text: ['trans_b=True)', 'trans_a=True)']
    regex: 'dot\('
    cause: model.compile
    title: this kernel was written for a Triton from before 2.0
    fixes:
      - text: If the model can run without Triton, as DNABERT-2 can, remove Triton. torch.compile then stops working on the GPU
        command: pip uninstall triton
      - text: Or, in the kernel, replace tl.dot(q, k, trans_b=True) with tl.dot(q, tl.trans(k)). Do the same for trans_a
    links:
      - https://github.com/MAGICS-LAB/DNABERT_2/issues/70
      - https://github.com/MAGICS-LAB/DNABERT_S/issues/19
    match: 'triton.compiler.errors.CompilationError: at 20:8: scores = tl.dot(q, k, trans_b=True)'

# What a log shows of a job apart from its errors: that it works, that it ended, and what it runs on.
signs:
  - role: progress
    regex: '\d%\|[^|]*\| *[1-9]\d*(?:\.\d+)?[kMG]?/\d|(?<![\d/])[1-9]\d*/\d+ (?:\[[=>.]{3}|\xe2\x94\x81|\d+:\d\d:\d\d)|\b[1-9]\d*it \[\d'
    match: [" 40%|####      | 4/10 [00:02<00:03]", "12/50 [======>.......] - ETA: 3s"]
    no_match: ["  0%|          | 0/10 [00:00<?, ?it/s]"]
  - role: progress
    regex: '(?i)(?:(?<![a-z])(?:step|iter|iteration|epoch|batch|update|episode|round)(?:s:|(?!s))\W{0,5}\d|loss\w{0,12}\W{1,5}\d)'
    unless: '^wandb: |^File |(?i:error|exception|skipp)'
    match: ["step 120 loss 2.31", "Epoch: [3][40/500]", "{'loss': 0.52, 'epoch': 0.1}"]
    no_match: ["wandb:  train/loss 0.52"]
  - role: progress
    regex: '(?i)\b(?:(?:val|valid|test|eval)[_ /])?(?:acc(?:uracy)?|f1|ppl|perplexity|bleu|mAP|psnr|auc|reward)\W{1,4}\d|\b(?:(?:model|checkpoint|weights|results) saved (?:to|in|at)|saved (?:\w+ ){0,2}(?:model|checkpoint|weights|results)|falling back to|continuing (?:with|without|training|anyway))\b'
    unless: '^wandb: |^File |(?i:error|exception|emergency|crash|interrupt)'
    match: ["test accuracy: 0.91", "Saved the model to out/last.pt", "no fused kernels, falling back to PyTorch"]
    no_match: ["Emergency checkpoint saved to out/last.pt"]

  - role: done
    text: ["Training completed. Do not forget", "{'train_runtime':", "***** train metrics *****", "`Trainer.fit` stopped:", "exits successfully.", "Waiting for W&B process to finish... (success", "[after training is done]", "| done training in ", "worker group successfully finished", "Successfully completed.", "Job completed successfully after"]
    match: ["`Trainer.fit` stopped: `max_epochs=3` reached."]
  - role: epilogue
    text: [training finished, training complete, training is complete, training done, job finished, job completed]
    any_case: true
    match: ["Training finished", "TRAINING COMPLETE", "job completed"]
  - role: epilogue
    text: [Finished training, Finished Training, Training time, completed successfully, finished successfully, "Exit code: 0", "State: COMPLETED"]
    match: ["Finished training", "The run completed successfully."]
  # Narrower than those two: a restart that cannot resume is refused after it.
  - role: context
    tag: trained
    text: [training finished, training complete, training is complete, training is done, training done, finished training, done training, "'train_runtime':", "trainer.fit` stopped:"]
    any_case: true
    unless: '(?i)\b(?:not|until|when|once|before|if)\b|\b(?:epoch|fold|stage|phase|round|trial|seed|task) #?\d'
    match: ["Training completed. Model saved to out/final", "Finished Training", "{'train_runtime': 12.5, 'epoch': 3.0}"]
    no_match: ["Finished training epoch 3", "Fold 2: training complete", "Download completed successfully"]

  - role: benign
    text: ["Error: 0.", "Error: 1.", "Error: 2."]
    regex: '^\w+Error: \d+\.\d+(?:e-?\d+)?%?(?:$|[ ,])'
    unless: '^(?:Key|Value|Assertion|Runtime|Type|Index)Error'
    only: exception
    match: ["ReconstructionError: 0.031"]

  - role: start
    text: [Setting OMP_NUM_THREADS environment variable, "WORLD INFO DICT: ", "Starting worker group", "will restart worker group", "were not passed to `accelerate launch`"]
    match: ["Setting OMP_NUM_THREADS environment variable for each process to be 1 in default"]

  - {role: context, tag: lightning, text: [pytorch_lightning, lightning/pytorch, lightning/fabric, "GPU available: ", 'lightning\pytorch'], match: "GPU available: True (cuda), used: True"}
  - {role: context, tag: trainer, text: [transformers/trainer.py, "|trainer.py:", 'transformers\trainer.py', "{'loss': "], match: "[INFO|trainer.py:2134] >> Num examples = 80"}
  - {role: context, tag: transformers, text: [/transformers/, Loading checkpoint shards], match: "Loading checkpoint shards: 1/2"}
  - {role: context, tag: accelerate, text: [/accelerate/, accelerate launch], match: "accelerate launch train.py"}
  - {role: context, tag: deepspeed, text: [/deepspeed/, DeepSpeed info, "WORLD INFO DICT"], match: "DeepSpeed info: version=0.15.0"}
  - {role: context, tag: megatron, text: [/megatron/, "consumed samples:"], match: "consumed samples: 512"}
  - {role: context, tag: fairseq, text: [/fairseq/, fairseq_cli, fairseq.trainer], match: "INFO | fairseq_cli.train | begin"}
  - {role: context, tag: colossalai, text: [/colossalai/, "colossalai - "], match: "INFO colossalai - colossalai - INFO"}
  - {role: context, tag: simpletuner, text: [/SimpleTuner/, /simpletuner/], match: "in /opt/SimpleTuner/train.py"}
  - {role: context, tag: vllm, text: ["/vllm/", vLLM engine, LLM engine], match: "Initializing an LLM engine"}
  - {role: context, tag: ray, text: [packages/ray/, Ray instance, ray.exceptions], match: "Started a local Ray instance."}
  - {role: context, tag: jax, text: [packages/jax/, jaxlib.xla_extension, jax._src, JaxRuntimeError], match: "INFO:jax._src.xla_bridge: ready"}
  - {role: context, tag: tensorflow, text: [tensorflow/python, tensorflow.python, packages/keras], match: "in /env/tensorflow/python/eager/execute.py"}
  - {role: context, tag: torchrun, text: [distributed/elastic, distributed.elastic, distributed/run.py, distributed.run, "failed (exitcode"], match: "torch/distributed/run.py:792] starting"}
  - {role: context, tag: hydra, text: [HYDRA_FULL_ERROR, packages/hydra/, job with overrides], match: "Set HYDRA_FULL_ERROR=1"}
  - {role: context, tag: slurm, text: [slurmstepd, "srun: ", SLURM_JOB, /slurm_script], match: "SLURM_JOB_ID=12"}
  - {role: context, tag: pbs, text: ["=>> PBS:", PBS_JOBID, /mom_priv/], match: "PBS_JOBID=12.head"}
  - {role: context, tag: lsf, text: [LSF System, LSBATCH], match: "Sender: LSF System"}
  - {role: context, tag: kubernetes, text: [kubelet, OOMKilled, kubernetes.io, svc.cluster.local], match: "master-0.svc.cluster.local"}
  - {role: context, tag: docker, text: ["/opt/pytorch/", "NVIDIA Release "], match: "NVIDIA Release 25.01"}
  # Servers mount disks at /mnt/d too, so a drive letter counts only with a folder that Windows makes.
  - role: context
    tag: wsl
    text: [/usr/lib/wsl/, /mnt/wsl/, /mnt/wslg/, microsoft-standard, WSL2, WSL_DISTRO_NAME=, /mnt/c/Users/, /mnt/c/Windows/, /mnt/c/WINDOWS/, /mnt/c/Program Files, 17179869184.00 GiB]
    match: ["Linux 5.15.90.1-microsoft-standard", "saving to /mnt/c/Users/ana/runs"]
    no_match: ["saving to /mnt/c/runs", "saving to /mnt/d/runs", "saving to /mnt/e/runs"]
  - {role: context, tag: windows, text: ['\site-packages\', "[WinError "], match: 'C:\env\Lib\site-packages\torch'}
  - {role: context, tag: rocm, text: [/opt/rocm, "HIP error", HIP out of memory, "+rocm"], match: "using /opt/rocm/lib"}
  - {role: context, tag: conda, text: [conda/envs/, conda3/envs/, conda3/lib/, /miniforge], match: "/home/u/miniconda3/envs/a/bin/python"}
  - {role: context, tag: jupyter, text: ["Cell In[", ipython-input, ipykernel_], match: "/tmp/ipykernel_7/1.py"}
  - {role: context, tag: nccl, text: [ProcessGroupNCCL, NCCL INFO, NCCL WARN, NCCL error, NCCL version], match: "NCCL INFO Using network IB"}
  - {role: context, tag: gloo, text: [gloo/transport, ProcessGroupGloo, "[Gloo] Rank"], match: "[Gloo] Rank 0 is connected to 1 peer ranks."}
  - {role: context, tag: dataloader, text: [utils/data/dataloader.py, DataLoader worker, utils/data/_utils], match: "/env/torch/utils/data/dataloader.py:558: note"}

  - role: context
    text: ["MEMBER: ", " nranks ", " nRanks ", dist_world_size=]
    regex: '(?:MEMBER: \d+/|rank \d+ n[rR]anks |dist_world_size=)(?<world_size>\d+)'
    match: ["Initializing distributed: GLOBAL_RANK: 0, MEMBER: 1/8"]
  - {role: context, text: [/lib/python3., /lib64/python3.], regex: '/python(?<version_python>3\.\d+)', match: "/env/lib/python3.12/os.py"}
  - {role: context, text: NCCL version, regex: 'NCCL version:? (?<version_nccl>\d[\w.+]*\w)', match: "NCCL version 2.21.5+cuda12.4"}
  - {role: context, text: [PyTorch version, torch version, "torch==", "PyTorch Version"], regex: '(?i)torch(?: version[ :.]+|==)(?<version_torch>\d[\w.+]*)', match: "PyTorch version: 2.5.1+cu124"}
  - {role: context, text: "Driver Version: ", regex: 'Driver Version: (?<version_driver>[\d.]+) +CUDA Version: (?<version_cuda>[\d.]+)', match: "| Driver Version: 550.54  CUDA Version: 12.4 |"}
  - {role: context, text: transformers_version, regex: '"transformers_version": "(?<version_transformers>[\w.]+)', match: '"transformers_version": "4.46.0",'}
  - {role: context, text: "DeepSpeed info: version=", regex: 'version=(?<version_deepspeed>[\w.+]+)', match: "DeepSpeed info: version=0.15.0, git-hash=unknown"}
  - {role: context, text: [NVIDIA GeForce, NVIDIA A100, NVIDIA H100, NVIDIA H200, NVIDIA RTX , Tesla V100, Tesla T4], regex: '(?<version_gpu>(?:NVIDIA|Tesla)(?: GeForce)?(?: [RG]TX)? [A-Z]?\d[\w-]*)', match: "You are using a CUDA device ('NVIDIA A100-SXM4-80GB')"}

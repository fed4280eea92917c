incidents:
  - text: [NCCL error, ncclUnhandledCudaError]
    frames: 'openrlhf[/\\](?s:.*) in (?:_?broadcast_to_vllm|_broadcast_param|update_weight)\b'
    unless: '(?i)out of memory|Duplicate GPU|remote process|timeout|timed out'
    cause: dist.network
    title: NCCL failed while OpenRLHF sent the weights to vLLM
    fixes:
      - text: Give the trainer the same setting as vLLM. With Ray, put it in the env_vars of runtime_env
        command: export NCCL_CUMEM_ENABLE=0
      - text: Or send the weights with Gloo, which is slower (--vllm_sync_backend in older versions)
        command: --vllm.sync_backend gloo
    links: https://github.com/vllm-project/vllm/issues/5477
    match: |
      Traceback (most recent call last):
        File "/work/openrlhf/trainer/ray/ppo_actor.py", line 9, in _broadcast_to_vllm
      torch.distributed.DistBackendError: NCCL error in: ProcessGroupNCCL.cpp:90, unhandled system error, NCCL version 2.21.5

  - text: Duplicate GPU detected
    frames: 'openrlhf[/\\](?s:.*) in (?:_?broadcast_to_vllm|_broadcast_param|update_weight)\b'
    cause: dist.duplicate-gpu
    title: NCCL cannot send the weights to a vLLM engine on the actor's own GPU
    fixes:
      - text: Upgrade OpenRLHF; with all models on the same GPUs it now sends the weights without NCCL
        command: pip install -U openrlhf
      - text: Or send them with Gloo, which is slower (--vllm_sync_backend in older versions)
        command: --vllm.sync_backend gloo
    links: https://github.com/OpenRLHF/OpenRLHF/issues/726
    match: |
      Traceback (most recent call last):
        File "/work/openrlhf/trainer/ray/ppo_actor.py", line 9, in _broadcast_to_vllm
      torch.distributed.DistBackendError: NCCL error: Duplicate GPU detected : rank 0 and rank 1 both on CUDA device 1000

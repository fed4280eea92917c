incidents:
  - text: Timed out waiting for wandb service to start
    misleads: true
    cause: python.exception
    title: the wandb service was slow to start, which is common on a shared file system
    fixes:
      - text: Give the service more time. The variable has two underscores after WANDB
        command: export WANDB__SERVICE_WAIT=300
    links: https://github.com/wandb/wandb/issues/3911
    match: "wandb.sdk.service.service.ServiceStartTimeoutError: Timed out waiting for wandb service to start after 30.0 seconds. Try increasing the timeout with the `_service_wait` setting."

  - text: CommError
    regex: '(?i)(?:upsert ?bucket|\b403\b).*(?:permission denied|PERMISSION_ERROR)|permission denied.*(?:\b403\b|upsertBucket)'
    cause: data.download
    title: your W&B account is not allowed to write to this entity or project
    note: A project's code often names its authors' team as the entity.
    fixes:
      - text: Change entity in wandb.init or in the config to your own user or team; check WANDB_ENTITY too
      - text: If the entity is right, sign in with an account that belongs to it
        command: wandb login --relogin
      - text: Or log to the local disk only
        command: export WANDB_MODE=offline
    links:
      - https://github.com/wandb/wandb/issues/9156
      - https://github.com/huggingface/nanoVLM/pull/11
    match: 'wandb.errors.errors.CommError: failed to upsert bucket: returned error 403 Forbidden: {"errors":[{"message":"permission denied"}]}'

  - text: You must call wandb.init() before wandb.
    cause: python.exception
    title: this process used wandb without an active run
    note: With several GPUs, usually only rank 0 calls wandb.init().
    fixes:
      - text: Call wandb only if a run exists, under this condition
        command: "if wandb.run is not None:"
      - text: With one process, call wandb.init() first, and do not log after wandb.finish()
    links:
      - https://github.com/vita-epfl/UniTraj/pull/23
      - https://github.com/wandb/wandb/issues/6556
    match: |
      Traceback (most recent call last):
        File "/app/fit.py", line 9, in main
      wandb.errors.errors.Error: You must call wandb.init() before wandb.log()

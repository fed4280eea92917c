# What the loss and the gradient's norm in a job's output show. src/findings/losses.c gives each event.
#
# Every event has the fact `since`, such as "step 40 of epoch 3", and where known `first_step`,
# `first_epoch`, `checkpoint`, `checkpoint_path` and `overwritten`.
causes:
  - id: model.nan
    rules:
      - event: loss-nan
        role: warning
        title: the loss has been NaN or infinite since {since}
        note: >-
          The last finite loss was {last_loss}, at {last_finite}. The last checkpoint before the NaN is
          {checkpoint|not shown in the output}.
        keep_general: true
        fixes:
          - text: &go-back Go back to {checkpoint}, and do not use the checkpoints after it
          - text: &overwritten Do not resume from {overwritten}, which was written again after {since}
            unless: checkpoint
          - text: Check the batches between {last_finite} and {since} for NaN, and for samples whose labels are all masked
      - event: loss-nan-after-a-climb
        role: warning
        title: the loss has been NaN or infinite since {since}
        note: >-
          Before that, the loss had risen from {from_loss} to {last_loss}, starting at
          {climbing_since}. The last checkpoint before the rise is {checkpoint|not shown in the
          output}.
        fixes:
          - text: Go back to {checkpoint|a checkpoint from before the loss rose}, with half the learning rate
          - text: Clip the gradients to a norm of 1.0, if the job does not do that yet
            unless: [trainer, megatron]
      - event: loss-nan-from-the-start
        role: warning
        title: the loss has been NaN or infinite since {since}
        note: No finite loss was printed before it.
        fixes:
          - text: If the job trains in float16, turn fp16 off and use bfloat16
            command: --bf16 true
            when: trainer
            unless: bf16
          - text: Check the first batch for NaN, and for samples whose labels are all masked, which truncation can cause
          - text: If the job started from a checkpoint, check that the weights in it are finite
          - text: If the job runs in float16, turn mixed precision (amp or fp16) off, or use bfloat16
            unless: [trainer, bf16]
          - text: Lower the learning rate, and use a warm-up
      - event: gradients-nan
        role: warning
        title: the gradient norm has been NaN or infinite since {since}
        note: >-
          It is normal for a loss scaler to skip a few such steps. Here they have not stopped, so
          the model is not learning. The last checkpoint before them is {checkpoint|not shown in the
          output}.
        keep_general: true
        fixes:
          - text: *go-back
          - text: *overwritten
            unless: checkpoint
      - event: loss-scale-died
        role: warning
        title: the gradients keep overflowing, and the loss scale fell to {loss_scale}
        note: >-
          The scaler has skipped every step since {since} or before, so the model is not learning. The
          last checkpoint before that is {checkpoint|not shown in the output}.

  - id: model.diverged
    title: the loss rose and did not come down again
    what: The training loss rose far above its lowest level and stayed there, so the model lost what it had learned.
    why: >-
      The learning rate is too high for this part of training, most often just after the warm-up or
      after a resume that lost the optimizer's state. Otherwise the data changed, or the gradients are
      not clipped or not zeroed.
    check: Plot the loss, the learning rate and the gradient norm around the step at which the loss began to rise
    retry: "no"
    fixes:
      - text: Go back to {checkpoint}, the last checkpoint before the loss rose, with half the learning rate
      - text: Go back to a checkpoint from before {since|the loss rose}, with half the learning rate
        unless: checkpoint
      - text: Clip the gradients, with Trainer(gradient_clip_val=1.0)
        when: lightning
      - text: Clip the gradients, by putting optax.clip_by_global_norm(1.0) first in the optimizer's chain
        when: jax
      - text: Clip the gradients to a norm of 1.0, if the job does not do that yet
        unless: [trainer, lightning, jax, megatron]
      - text: See what changed near {since}, such as the learning rate's schedule or the source of the data
    links:
      - https://github.com/stas00/ml-engineering/issues/32
    rules:
      - event: loss-diverged
        role: warning
        title: the loss has climbed from {from_loss} to {to_loss} since {since}
        note: The last checkpoint before the loss rose is {checkpoint}.

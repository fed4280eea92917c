# A progress bar that is printed only when it ends shows that the loss was NaN, but not since when.
# src/findings/losses.c gives the event, with the fact `seen_at`, such as "step 12 of epoch 5".
causes:
  - id: model.nan
    rules:
      - event: loss-nan-at-the-end
        role: warning
        title: the loss was NaN or infinite when the progress bar ended, at {seen_at}
        note: The bar is printed only when it ends, so it does not show when the NaN began.
        keep_general: true
        fixes:
          - text: Check that the weights in a checkpoint are finite before you use it
          - text: To find the step at which the NaN begins, use the record that rerail run keeps, or switch to TQDMProgressBar
            unless: guarded

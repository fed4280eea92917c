incidents:
  - text: "`model` must be a `LightningModule` or `torch._dynamo.OptimizedModule`"
    regex: 'got `(?<model>[\w.<>]+)`'
    cause: setup.version-mismatch
    title: Trainer does not see {model} as a LightningModule
    note: lightning.pytorch and pytorch_lightning are two different packages. One does not accept the classes of the other.
    fixes:
      - text: Import Trainer from the same package as the model's base class, either lightning.pytorch or pytorch_lightning
      - text: If {model} is a plain nn.Module, wrap it in a LightningModule
    links: https://github.com/Lightning-AI/pytorch-lightning/issues/17153
    match: "TypeError: `model` must be a `LightningModule` or `torch._dynamo.OptimizedModule`, got `Net`"

  - text: _epoch_end` has been removed in v2.0.0
    regex: 'Support for `(?<hook>\w+)` has been removed.*?use the `(?<new_hook>\w+)` hook'
    misleads: true
    cause: setup.version-mismatch
    title: Lightning 2.0 removed the hook {hook}
    fixes:
      - text: To run the code as it is, go back to Lightning 1
        command: pip install "pytorch-lightning<2"
      - text: Or rename the method to {new_hook} and remove its outputs argument; collect the outputs in a list on self, and clear it there
    links: https://github.com/acids-ircam/RAVE/issues/219
    match: "NotImplementedError: Support for `training_epoch_end` has been removed in v2.0.0. `Net` implements this method. You can use the `on_train_epoch_end` hook instead."

  - text: ReduceLROnPlateau conditioned on metric
    regex: 'conditioned on metric (?<metric>\S+) which is not available'
    cause: job.bad-arguments
    title: the scheduler monitors {metric}, which has not been logged
    fixes:
      - text: Log it with self.log("{metric}", value), or set "monitor" to a name that the message lists
      - text: 'If validation does not run every epoch, set the scheduler''s "frequency" to a multiple of check_val_every_n_epoch, with "interval": "epoch"'
    links:
      - https://github.com/Lightning-AI/pytorch-lightning/issues/1156
      - https://github.com/Lightning-AI/pytorch-lightning/issues/10496
    match: "lightning.fabric.utilities.exceptions.MisconfigurationException: ReduceLROnPlateau conditioned on metric val/acc which is not available. Available metrics are: ['loss']."

  - text:
      - could not find the monitored key in the returned metrics
      - not found in the returned metrics
    regex: 'ModelCheckpoint\(monitor=''(?<metric>[^'']+)''\)'
    cause: job.bad-arguments
    title: ModelCheckpoint monitors {metric}, which has not been logged
    fixes:
      - text: Set monitor to a name that the message lists, or log it with self.log("{metric}", value)
      - text: If it is a validation metric, check that validation runs before the first save; see val_check_interval and check_val_every_n_epoch
    links:
      - https://github.com/amanteur/SCNet-PyTorch/issues/2
      - https://github.com/lorenzo-stacchio/Stable-Diffusion-Inpaint/issues/8
    match: "lightning.fabric.utilities.exceptions.MisconfigurationException: `ModelCheckpoint(monitor='val/acc')` could not find the monitored key in the returned metrics: ['loss']."

  - text: doesn't follow PyTorch's LRScheduler API
    regex: 'lr scheduler `(?:(?:Multi)?StepLR|LambdaLR|MultiplicativeLR|ConstantLR|LinearLR|ExponentialLR|PolynomialLR|CosineAnnealing(?:LR|WarmRestarts)|CyclicLR|OneCycleLR|SequentialLR|ChainedScheduler)`'
    misleads: true
    cause: setup.version-mismatch
    title: this Lightning is too old to know the schedulers of PyTorch 2
    fixes:
      - text: Upgrade to the last Lightning 1, which still runs code written for Lightning 1
        command: pip install pytorch-lightning==1.9.5
    links: https://github.com/Lightning-AI/pytorch-lightning/issues/17476
    match: "pytorch_lightning.utilities.exceptions.MisconfigurationException: The provided lr scheduler `OneCycleLR` doesn't follow PyTorch's LRScheduler API. You should override the `LightningModule.lr_scheduler_step` hook with your own logic if you are using a custom LR scheduler."

  - text: required positional argument
    regex: '__init__\(\) missing \d+ required positional arguments?: (?<arguments>.+)'
    frames: 'core[/\\]saving\.py in _load_(?:model_)?state\n(?:(?!.*\.py in ).*\n)*\z'
    cause: checkpoint.mismatch
    title: the checkpoint does not hold the model's arguments {arguments}
    fixes:
      - text: Pass {arguments} to load_from_checkpoint as keyword arguments, with the values used in training
      - text: For later checkpoints, call self.save_hyperparameters() in the model's __init__
    links:
      - https://github.com/Lightning-AI/pytorch-lightning/issues/4600
      - https://github.com/Lightning-AI/pytorch-lightning/pull/18838
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/lightning/pytorch/core/saving.py", line 9, in _load_state
      TypeError: Net.__init__() missing 1 required positional argument: 'width'

  - text: "KeyError: 'pytorch-lightning_version'"
    cause: checkpoint.mismatch
    title: the file is not a checkpoint of Lightning's Trainer
    fixes:
      - text: Load it as plain weights with model.load_state_dict, and do not pass it as ckpt_path or to load_from_checkpoint
      - text: To resume training, use a .ckpt file that Trainer itself saved
    links:
      - https://github.com/biomap-research/scFoundation/issues/41
      - https://github.com/Stability-AI/stable-audio-tools/issues/163
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/lightning/pytorch/utilities/migration/utils.py", line 9, in _get_version
      KeyError: 'pytorch-lightning_version'

  - text: does not have a deterministic implementation
    regex: '(?<operation>\S+)(?: with [^,]*?)? does not have a deterministic implementation'
    when: lightning
    misleads: true
    cause: job.bad-arguments
    title: the job asks for deterministic results, and {operation} cannot give them
    fixes:
      - text: Let Trainer only warn about this. Two runs may then give slightly different results
        command: Trainer(deterministic="warn")
    links: https://github.com/Lightning-AI/pytorch-lightning/pull/12588
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/lightning/pytorch/trainer/trainer.py", line 9, in fit
      RuntimeError: grid_sampler_2d_backward_cuda does not have a deterministic implementation, but you set 'torch.use_deterministic_algorithms(True)'.

  - text: ['can''t set attribute', 'property ''hparams'' of']
    frames: 'self\.hparams = '
    cause: setup.version-mismatch
    title: Lightning no longer lets a module assign self.hparams
    fixes:
      - text: Write self.save_hyperparameters(hparams) instead of self.hparams = hparams
    links:
      - https://github.com/magicleap/Atlas/issues/62
      - https://github.com/Lightning-AI/pytorch-lightning/issues/7443
    match: |
      Traceback (most recent call last):
        File "net.py", line 9, in __init__
          self.hparams = hparams
      AttributeError: can't set attribute

  - text: ['can''t set attribute ''hparams''', 'property ''hparams'' of']
    cause: setup.version-mismatch
    title: Lightning no longer lets a module assign self.hparams
    fixes:
      - text: Write self.save_hyperparameters(hparams) instead of self.hparams = hparams
    links: https://github.com/magicleap/Atlas/issues/62
    match: 'AttributeError: can''t set attribute ''hparams'''

  - text: 'Early stopping conditioned on metric'
    regex: 'metric `(?<metric>[^`]+)`'
    cause: job.bad-arguments
    title: EarlyStopping monitors {metric}, which has not been logged
    fixes:
      - text: Set monitor to a name that the message lists, or log it with self.log("{metric}", value)
      - text: If it is a validation metric, check that Trainer has validation data with at least one batch
    links: https://github.com/graviraja/MLOps-Basics/issues/21
    match: 'RuntimeError: Early stopping conditioned on metric `val/acc` which is not available.'

  - text: 'missing 1 required positional argument: ''task'''
    regex: '(?:__new__|accuracy|precision|recall|f1_score|auroc|confusion_matrix|jaccard_index)\(\)'
    cause: setup.version-mismatch
    title: since torchmetrics 0.11, a classification metric needs the argument task
    fixes:
      - text: Pass task="binary", or task="multiclass" with num_classes
      - text: Or go back to an older torchmetrics
        command: pip install "torchmetrics<0.11"
    links:
      - https://github.com/rasbt/machine-learning-book/issues/128
      - https://github.com/plantnet/malpolon/issues/6
    match: 'TypeError: Accuracy.__new__() missing 1 required positional argument: ''task'''

  - text: 'multiple optimizers is only supported with manual optimization'
    misleads: true
    cause: setup.version-mismatch
    title: Lightning 2 does not step several optimizers by itself
    fixes:
      - text: To run the code as it is, go back to Lightning 1
        command: pip install "pytorch-lightning<2"
      - text: Or remove optimizer_idx from training_step, set self.automatic_optimization = False, and step each of self.optimizers() yourself
    links:
      - https://github.com/Lightning-AI/pytorch-lightning/issues/17801
      - https://github.com/hyyan2k/LiSenNet/issues/8
    match: 'RuntimeError: Training with multiple optimizers is only supported with manual optimization.'

  - text: 'to the number of the training batches'
    regex: '\((?<interval>\d+)\) must be .*batches \((?<batches>[1-9]\d*)\)'
    misleads: true
    cause: job.bad-arguments
    title: val_check_interval is {interval}, and an epoch has only {batches} batches
    fixes:
      - text: Set val_check_interval to {batches} or less, or to 1.0 for once an epoch
      - text: Or count batches across epochs, with Trainer(check_val_every_n_epoch=None)
    links:
      - https://github.com/advimman/lama/issues/252
      - https://github.com/Lightning-AI/pytorch-lightning/pull/11993
    match: 'ValueError: `val_check_interval` (500) must be less than or equal to the number of the training batches (80).'

  - text: 'method defined to run'
    regex: 'test_dataloader'
    note: If this error came after the last step, training itself has finished.
    cause: job.bad-arguments
    title: the script calls Trainer.test() and has no test data
    fixes:
      - text: Remove the call to trainer.test(), or give it a dataloader; in latent-diffusion scripts pass --no-test
    links: https://github.com/rinongal/textual_inversion/issues/36
    match: 'pytorch_lightning.utilities.exceptions.MisconfigurationException: No `test_dataloader()` method defined to run `Trainer.test`.'

  - text: 'method defined. Lightning `Trainer` expects as minimum'
    regex: 'No `(?<method>\w+)\(\)`'
    cause: job.bad-arguments
    title: Lightning cannot find the method {method}()
    fixes:
      - text: Define {method}() in the LightningModule, and check its spelling and indentation
      - text: If the missing method is train_dataloader(), you can also pass the loader or data module to trainer.fit()
      - text: Import everything from one package, either lightning.pytorch or pytorch_lightning
    links: https://github.com/akshaydudhane16/BIPNet/issues/2
    match: 'lightning.fabric.utilities.exceptions.MisconfigurationException: No `training_step()` method defined. Lightning `Trainer` expects as minimum a `training_step()`'

  - text: ["Checkpoint file not found: ", " not found. Aborting training."]
    regex: 'Checkpoint (?:file not found: |at )(?<path>\S+)(?: not found\. Aborting| Set the environment variable|$)'
    cause: data.missing-file
    title: the checkpoint {path} does not exist
    fixes:
      - text: Give the absolute path of a .ckpt file that exists. By default, Lightning saves in a folder named checkpoints, inside the run's log folder
      - text: On a first run, there is nothing to resume, so do not set ckpt_path
    match:
      - "FileNotFoundError: Checkpoint file not found: runs/last.ckpt"
      - "FileNotFoundError: Checkpoint at runs/last.ckpt not found. Aborting training."

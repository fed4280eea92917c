incidents:
  - text: 'ZeroDivisionError'
    frames: '\A\z|[/%]=? ?(?:float\()?(?:len\([\w.]*(?i:loader|data|iterable|_set|batches)\w*\)|[\w.]*(?:epoch_size|per_epoch|num_batches|n_batches|num_samples|self\.count))[^\n]*\n?\z'
    confidence: possible
    specificity: -2
    cause: data.collate
    title: the code divides by zero, probably a count of batches or samples
    fixes:
      - text: Check that the dataset found its files, in validation too; print len(dataset)
      - text: Use a total batch size (over all GPUs) that is not larger than the dataset. Otherwise drop_last=True leaves no batch
    links:
      - https://github.com/WisconsinAIVision/yolact_edge/issues/199
      - https://github.com/ramanathanlab/mdlearn/issues/69
    match: |
      Traceback (most recent call last):
        File "fit.py", line 9, in epoch
          return total / len(loader)
      ZeroDivisionError: division by zero

  - text: ['expected a non-empty list of Tensors', 'expects a non-empty TensorList', 'need at least one array to ', 'No objects to concatenate']
    cause: python.exception
    title: the code joins an empty list, most often because no data was found
    fixes:
      - text: In MMDetection, give the dataset the class names of the annotation file, in metainfo (classes before 3.0); other names are filtered out
        when: openmmlab
      - text: Check the dataset's folder, file pattern and split, and that its loader gives at least one batch
      - text: For COCO-style data, set the class names in the config to those in the annotation file
        unless: [openmmlab, frame_line]
      - text: If only some samples have no targets, skip this step when the list is empty
    links:
      - https://github.com/open-mmlab/mmdetection/issues/9610
      - https://github.com/LiWentomng/BoxInstSeg/issues/30
      - https://github.com/VlSomers/bpbreid/issues/36
    match: 'ValueError: need at least one array to concatenate'

  - text: ['dict_keys', 'dict_values', 'dict_items']
    regex: 'pickle ''?o?dict_'
    cause: data.multiprocessing
    title: a view of a dictionary cannot be pickled for another process
    fixes:
      - text: Wrap it in list(), as in list(d.keys()); in nuscenes-devkit it is class_names in eval/detection/data_classes.py
      - text: Or, on Linux, call torch.multiprocessing.set_start_method("fork", force=True) at the start of the script
      - text: Or load the data in the main process, with num_workers=0
    links:
      - https://github.com/nutonomy/nuscenes-devkit/issues/1155
      - https://github.com/open-mmlab/mmdetection3d/issues/413
    match: 'TypeError: cannot pickle ''dict_keys'' object'

  - text: 'Only one class present in y_true'
    cause: python.exception
    title: ROC AUC was computed on labels of one class
    fixes:
      - text: Put samples of both classes in the evaluation set, and check that their labels or masks are read
      - text: Compute it once over the whole set, not for each batch
    links: https://github.com/guojiajeremy/EDC/issues/1
    match: 'ValueError: Only one class present in y_true. ROC AUC score is not defined in that case.'

  - text: 'StopIteration'
    regex: '^StopIteration:?\s*$'
    frames: 'utils[/\\]data[/\\]dataloader\.py in \w+\n(?:(?!.*\.py in ).*\n)*\z'
    cause: python.exception
    title: next() was called on a loader that has no batch left
    fixes:
      - text: If this happens after one pass over the data, catch StopIteration and start again with iter(loader)
      - text: If this happens at the first batch, the loader is empty. Correct the dataset's path, and use a batch that is not larger than the dataset
    links:
      - https://github.com/amdegroot/ssd.pytorch/issues/393
      - https://github.com/pytorch/pytorch/issues/6179
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/utils/data/dataloader.py", line 9, in __next__
          raise StopIteration
      StopIteration

  - text: 'UnboundLocalError'
    regex: 'local variable ''(?<name>i|idx|step|batch|batch_idx|inputs|images|(?:train_|val_)?loss(?:es)?)'''
    confidence: possible
    cause: python.exception
    title: "{name} was never set, which can happen when a loop over the data runs zero times"
    fixes:
      - text: Print len(loader); if it is 0, correct the dataset's path, or use a batch no larger than the dataset
      - text: Otherwise find the "if" that sets {name}, and check the spelling of the setting that it tests. No branch matched
    links:
      - https://github.com/fsepteixeira/FoolHD/issues/3
      - https://github.com/pykeen/pykeen/issues/828
    match: 'UnboundLocalError: local variable ''batch_idx'' referenced before assignment'

  - text: 'BrokenPipeError: [Errno 32] Broken pipe'
    frames: '\A\z'
    confidence: possible
    role: symptom
    last_resort: true
    specificity: -5
    cause: data.multiprocessing
    title: a pipe to another process broke, most often to a DataLoader worker on Windows
    fixes:
      - text: Load the data in the main process, with num_workers=0 in the DataLoader
      - text: 'Or move the script''s main code into a function, and call it under if __name__ == "__main__":'
    links:
      - https://github.com/pytorch/pytorch/issues/4418
      - https://github.com/FudanNLP/TENER/issues/5
    match: 'BrokenPipeError: [Errno 32] Broken pipe'

  - text: 'but got batch_size=0'
    cause: job.bad-arguments
    title: the script computed a batch size of 0
    fixes:
      - text: If it divides the batch among GPUs or subdivisions, use a batch size that is a multiple of their number
      - text: If it multiplies by the number of GPUs, that number is 0; check the GPU option, and torch.cuda.device_count()
    links:
      - https://github.com/hancyran/RepSurf/issues/14
      - https://github.com/open-mmlab/mmdetection/issues/2885
    match: 'ValueError: batch_size should be a positive integer value, but got batch_size=0'

  - text: ['OSError: [Errno 22] Invalid argument', 'cannot serialize a bytes object larger than 4']
    frames: 'multiprocessing[/\\]reduction\.py in dump\b'
    specificity: 3
    cause: data.multiprocessing
    title: the dataset could not be sent to a worker, most often because it is too large
    fixes:
      - text: Load the data in the main process, with num_workers=0 in the DataLoader
      - text: To keep using workers, store only paths in the dataset, and read the data in __getitem__
    links:
      - https://github.com/lshiwjx/2s-AGCN/issues/51
      - https://github.com/pytorch/pytorch/issues/69611
    match: |
      Traceback (most recent call last):
        File "C:\env\lib\multiprocessing\reduction.py", line 9, in dump
          ForkingPickler(file, protocol).dump(obj)
      OSError: [Errno 22] Invalid argument

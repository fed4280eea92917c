# Code that was written for early releases of PyTorch.
incidents:
  - text: cannot import name
    regex: 'name ''(?<name>container_abcs|int_classes)'''
    cause: setup.version-mismatch
    title: PyTorch 1.9 removed {name} from torch._six
    fixes:
      - text: In the last file in the traceback, write import collections.abc as container_abcs, and replace int_classes with int
      - text: If timm imports it, upgrade timm
        command: pip install 'timm>=0.4.12'
      - text: Or go back to PyTorch 1.8 or older
    links: https://github.com/qubvel-org/segmentation_models.pytorch/issues/424
    match: "ImportError: cannot import name 'container_abcs' from 'torch._six'"

  - text: cannot import name 'zero_gradients'
    cause: setup.version-mismatch
    title: PyTorch 1.9 removed zero_gradients
    fixes:
      - text: Upgrade the package that imports it, from its repository if necessary
      - text: "Or write it yourself: if x.grad is not None, call x.grad.detach_() and x.grad.zero_()"
      - text: Or go back to PyTorch 1.8 or older
    links: https://github.com/BorealisAI/advertorch/issues/99
    match: "ImportError: cannot import name 'zero_gradients' from 'torch.autograd.gradcheck'"

  - text: module 'torch' has no attribute
    regex: 'attribute ''(?<name>i?rfft|ifft)'''
    cause: setup.version-mismatch
    title: PyTorch 1.8 removed torch.{name}
    fixes:
      - text: Use torch.fft, which works on complex tensors; torch.rfft(x, 2, onesided=False) becomes torch.view_as_real(torch.fft.fft2(x))
      - text: Or go back to PyTorch 1.7
        command: pip install torch==1.7.1 torchvision==0.8.2
    links: https://github.com/cszn/USRNet/issues/23
    match: "AttributeError: module 'torch' has no attribute 'irfft'"

  - text: object has no attribute
    regex: '''(?<layer>Upsample|GELU)'' object has no attribute ''(?<name>recompute_scale_factor|approximate)'''
    cause: setup.version-mismatch
    title: an older PyTorch saved this whole model, and its {layer} has no {name}
    fixes:
      - text: "After loading, set it on each such module: recompute_scale_factor = None on Upsample, and approximate = \"none\" on GELU"
      - text: Or go back to the PyTorch that saved it, 1.10 or older
        command: pip install torch==1.10.1 torchvision==0.11.2
    links: https://github.com/BiomedSciAI/histocartography/issues/29
    match: "AttributeError: 'Upsample' object has no attribute 'recompute_scale_factor'"

  - text: No module named 'torch._six'
    cause: setup.version-mismatch
    title: PyTorch 2.0 removed torch._six
    fixes:
      - text: If a package imports it, often DeepSpeed, timm or Apex, upgrade that package
      - text: In the last file in the traceback, import inf from torch. Replace string_classes with str, and container_abcs with collections.abc
      - text: Or go back to PyTorch 1
        command: pip install 'torch<2.0' 'torchvision<0.15' 'torchaudio<2.0'
    links: https://github.com/deepspeedai/DeepSpeed/issues/2845
    match: "ModuleNotFoundError: No module named 'torch._six'"

  - text: DataLoaderIter' object has no attribute 'next'
    cause: setup.version-mismatch
    title: PyTorch 1.13 removed the method next() of a DataLoader's iterator
    fixes:
      - text: Write next(iterator) instead of iterator.next()
    links: https://github.com/pytorch/pytorch/issues/87955
    match: "AttributeError: '_SingleProcessDataLoaderIter' object has no attribute 'next'"

  - text:
      - No module named 'torch.utils.serialization'
      - cannot import name 'load_lua'
    frames: 'load_lua|\A\z'
    cause: setup.version-mismatch
    title: PyTorch 1.0 removed load_lua
    fixes:
      - text: If nothing calls load_lua, delete the import; otherwise use torchfile.load instead
        command: pip install torchfile
      - text: Or go back to PyTorch 0.4.1
    links: https://github.com/woozzu/tagan/issues/4
    match: "ModuleNotFoundError: No module named 'torch.utils.serialization'"

incidents:
  - text: No module named 'torchvision.transforms.functional_tensor'
    frames: 'basicsr[/\\]data[/\\]degradations\.py'
    cause: setup.version-mismatch
    title: BasicSR imports a module that torchvision 0.17 removed
    note: Upgrading does not help, because BasicSR 1.4.2 has the same line.
    fixes:
      - text: In basicsr/data/degradations.py, import rgb_to_grayscale from torchvision.transforms.functional
        command: sed -i 's/functional_tensor import/functional import/' "$(python -c 'import importlib.util as u; print(u.find_spec("basicsr").submodule_search_locations[0])')/data/degradations.py"
      - text: Or go back to the last torchvision that has it
        command: pip install torch==2.1.2 torchvision==0.16.2
    links: https://github.com/XPixelGroup/BasicSR/issues/649
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/basicsr/data/degradations.py", line 9, in <module>
      ModuleNotFoundError: No module named 'torchvision.transforms.functional_tensor'

  - text: "Could not run 'torchvision::"
    regex: 'with arguments from the ''CUDA'' backend'
    cause: setup.abi-mismatch
    title: torchvision is a build for the CPU only, and PyTorch is a CUDA build
    fixes:
      - text: Remove torchvision first, or pip keeps it; then install it from the same source as PyTorch, as pytorch.org/get-started/locally shows
        command: pip uninstall torchvision
    links: https://github.com/facebookresearch/sam2/issues/220
    match: "NotImplementedError: Could not run 'torchvision::nms' with arguments from the 'CUDA' backend."

  - text: doesn't match the broadcast shape [3,
    regex: 'output with shape \[1, \d+, \d+\] doesn''t match the broadcast shape \[3,'
    cause: model.shape
    title: a grayscale image was passed to a Normalize for three channels
    fixes:
      - text: If all the images are grayscale, normalize with one mean and one standard deviation
        command: transforms.Normalize((0.5,), (0.5,))
      - text: If the model takes color images, convert each one as it is loaded
        command: Image.open(path).convert("RGB")
    links: https://github.com/yunjey/pytorch-tutorial/issues/161
    match: "RuntimeError: output with shape [1, 32, 32] doesn't match the broadcast shape [3, 32, 32]"

  - text: All bounding boxes should have positive height and width
    cause: data.corrupt
    title: a box has no width or no height
    fixes:
      - text: Give boxes as [x_min, y_min, x_max, y_max]; COCO has [x, y, width, height], so convert those
        command: torchvision.ops.box_convert(boxes, "xywh", "xyxy")
      - text: If only a few boxes are empty, as after a crop, leave them out with their labels
        command: keep = torchvision.ops.remove_small_boxes(boxes, 1)
    links:
      - https://github.com/pytorch/vision/issues/2740
      - https://github.com/alankbi/detecto/issues/63
    match: "AssertionError: All bounding boxes should have positive height and width. Found invalid box [4.0, 9.0, 4.0, 20.0] for target at index 1."

  - text: out of bounds for uint8
    frames: 'torchvision[/\\].* in adjust_hue'
    specificity: 1
    cause: setup.version-mismatch
    title: ColorJitter in torchvision before 0.19 does not work with NumPy 2
    fixes:
      - text: Go back to NumPy 1
        command: pip install "numpy<2"
      - text: Or upgrade torchvision, which also upgrades PyTorch
        command: pip install "torchvision>=0.19"
    links: https://github.com/pytorch/vision/issues/8536
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torchvision/transforms/_functional_pil.py", line 9, in adjust_hue
      OverflowError: Python integer -9 out of bounds for uint8

  - text:
      - cannot import name '_new_empty_tensor'
      - cannot import name '_NewEmptyTensorOp'
    cause: setup.version-mismatch
    title: the project's version check mistakes torchvision 0.10 and later for 0.1
    fixes:
      - text: In the project's misc.py, delete each branch that tests float(torchvision.__version__[:3]); only old releases need them
      - text: Or go back to torchvision 0.9
        command: pip install torch==1.8.0 torchvision==0.9.0
    links: https://github.com/fundamentalvision/Deformable-DETR/issues/85
    match: "ImportError: cannot import name '_new_empty_tensor' from 'torchvision.ops'"

  - text: "'model_urls'"
    regex: '''torchvision\.models'
    cause: setup.version-mismatch
    title: torchvision 0.15 removed model_urls
    fixes:
      - text: Remove the import, and get the URL from the weights, as in ResNet50_Weights.IMAGENET1K_V1.url
      - text: Or go back to NetworkX 2.3
        command: pip install torch==1.13.1 torchvision==0.14.1
    links: https://github.com/clovaai/CRAFT-pytorch/issues/191
    match: "ImportError: cannot import name 'model_urls' from 'torchvision.models.vgg'"

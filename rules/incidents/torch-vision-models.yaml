incidents:
  - text: ['NaN detected in latents', 'NaNs was produced in VAE']
    cause: model.nan
    title: the VAE gave NaN, as SDXL's VAE does in float16
    fixes: &vae-in-float32
      - text: Run the VAE in float32; this is the option in sd-scripts and its front ends
        command: --no_half_vae
      - text: Or train in bf16 instead of fp16
    links:
      - https://github.com/Akegarasu/lora-scripts/issues/548
      - https://github.com/kohya-ss/sd-scripts/issues/881
    match: 'RuntimeError: NaN detected in latents: images/0001.png'

  - text: NaN found in latents, replacing with zeros
    only: anywhere
    role: warning
    cause: model.nan
    title: the VAE gave NaN, so the model trains on blank images
    fixes: *vae-in-float32
    links: https://github.com/kohya-ss/sd-scripts/issues/881
    match: NaN found in latents, replacing with zeros

  - text: 'The shape of the 2D attn_mask is torch.Size([77, 77])'
    specificity: 2
    cause: setup.version-mismatch
    title: the code was written for an older open_clip, whose transformer did not expect the batch dimension first
    fixes:
      - text: Install an older open_clip
        command: pip install open-clip-torch==2.24.0
      - text: Or set transformer.batch_first = False on the CLIP model
    links: https://github.com/mlfoundations/open_clip/issues/937
    match: 'RuntimeError: The shape of the 2D attn_mask is torch.Size([77, 77]), but should be (2, 2).'

  - text: 'Results do not correspond to current coco set'
    cause: python.exception
    title: the predictions have image ids that the annotation file lacks
    fixes:
      - text: Give the evaluator the annotation file of the images that were predicted; in MMDetection set ann_file in val_evaluator and test_evaluator
      - text: Write each image_id with the same value and type as in the annotations
    links:
      - https://github.com/open-mmlab/mmyolo/issues/969
      - https://github.com/WongKinYiu/yolov9/issues/466
    match: 'AssertionError: Results do not correspond to current coco set'

  - text: ['not train without labels', 'can not start training', 'No labels found in ']
    regex: 'No labels'
    cause: data.missing-file
    title: YOLO found no label files for the images
    fixes:
      - text: Put a .txt file for each image in a folder named labels, beside the folder named images and with the same subfolders
      - text: Then remove the .cache file that the message names, which remembers the old result
    links:
      - https://github.com/WongKinYiu/yolov7/issues/853
      - https://github.com/ultralytics/yolov5/issues/4946
    match: 'AssertionError: train: No labels in sets/train.cache. Can not train without labels.'

  - text: ['empty range for randrange', 'empty range in randrange', 'Required crop size', 'ValueError: low >= high', 'Range cannot be empty (low >= high)']
    cause: python.exception
    title: the code chose a random position in an empty range, which happens when a sample is smaller than its crop
    fixes:
      - text: Lower the crop or patch size, or resize or leave out the samples that are smaller than it
      - text: If the range is the number of files, none were found; correct the folder
    links:
      - https://github.com/junyanz/pytorch-CycleGAN-and-pix2pix/issues/960
      - https://github.com/yinboc/liif/issues/58
    match: 'ValueError: empty range for randrange() (0, -12, -12)'

  - text: '''NoneType'' object has no attribute '''
    regex: 'attribute ''(?:shape|astype)'''
    frames: '\A\z|\b(?:im|img|image|frame)\w*\.(?:shape|astype)[^\n]*\n?\z|imread\([^\n]*\n?\z'
    confidence: possible
    cause: data.missing-file
    title: an image is probably None, which cv2.imread() returns when it cannot read a file
    fixes:
      - text: Print the path that cv2.imread() got, and correct its folder or extension
      - text: If the file exists, convert it again or leave it out. It is damaged, or is not an image
    links:
      - https://github.com/xingyizhou/CenterNet/issues/459
      - https://github.com/tslgithub/image_class/issues/23
    match: |
      Traceback (most recent call last):
        File "sets.py", line 9, in __getitem__
          height, width = img.shape[:2]
      AttributeError: 'NoneType' object has no attribute 'shape'

  - text: 'KeyError: ''info'''
    frames: 'pycocotools[/\\]coco\.py in loadRes'
    cause: setup.version-mismatch
    title: pycocotools 2.0.9 and 2.0.10 need an "info" entry in the annotations
    fixes:
      - text: Install an older pycocotools
        command: pip install pycocotools==2.0.8
      - text: 'Or add "info": {} to the annotation file'
    links:
      - https://github.com/lyuwenyu/RT-DETR/issues/612
      - https://github.com/Megvii-BaseDetection/YOLOX/issues/1851
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/pycocotools/coco.py", line 9, in loadRes
          res.dataset['info'] = copy.deepcopy(self.dataset['info'])
      KeyError: 'info'

  - text: 'values to unpack'
    frames: '(?:findContours\(|CHAIN_APPROX_)[^\n]*\n?\z'
    cause: setup.version-mismatch
    title: findContours() returns three values in OpenCV 3, and two in other versions
    fixes:
      - text: Write contours, hierarchy = cv2.findContours(...)[-2:], which works in every version
    links: https://github.com/poxiao2/CCTDecode/issues/3
    match: |
      Traceback (most recent call last):
        File "masks.py", line 9, in outline
          _, contours, _ = cv2.findContours(mask, mode, method)
      ValueError: not enough values to unpack (expected 3, got 2)

  - text: 'does not match the shape of the indexed tensor'
    regex: 'mask \[\d+, \d+\] at index 0 .*tensor \[\d+, 1\]'
    cause: model.shape
    title: a mask and the flat tensor that it indexes have different shapes
    fixes:
      - text: Reshape the tensor first; in SSD's multibox_loss.py, move loss_c = loss_c.view(num, -1) above loss_c[pos] = 0
    links: https://github.com/amdegroot/ssd.pytorch/issues/391
    match: 'IndexError: The shape of the mask [4, 100] at index 0 does not match the shape of the indexed tensor [400, 1] at index 0'

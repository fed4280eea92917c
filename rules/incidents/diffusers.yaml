incidents:
  - text: PEFT backend is required for
    cause: setup.missing-module
    title: Diffusers needs a recent PEFT and Transformers for LoRA
    fixes:
      - text: Install both for the Python that runs the job. In a notebook, restart the kernel after that
        command: python -m pip install -U peft transformers
    links: https://github.com/huggingface/diffusers/issues/8400
    match: "ValueError: PEFT backend is required for this method."

  - text: This example requires a source install from HuggingFace
    regex: 'from HuggingFace (?<library>diffusers|Transformers).*version found is (?<installed>[\w.]*\w)'
    cause: setup.version-mismatch
    title: this example script is newer than the installed {library}
    fixes:
      - text: Use the version of the script from the repository's tag v{installed}
      - text: Or install the library from the checkout that the script came from. Run this in its top folder
        command: pip install -e .
    links: https://github.com/huggingface/diffusers/pull/1550
    match: "ImportError: This example requires a source install from HuggingFace diffusers (see `https://huggingface.co/docs/diffusers/installation#install-from-source`), but the version found is 0.30.0."

  - text: Error no file named diffusion_pytorch_model.
    regex: 'diffusion_pytorch_model\.(?:bin|safetensors) found in directory (?<path>\S*[^\s.])'
    cause: data.missing-file
    title: "{path} has no weights under the name that Diffusers expects"
    note: Diffusers tries .safetensors first, so you do not need a .bin file.
    fixes:
      - text: If the files there end in .fp16.safetensors, pass variant="fp16" to from_pretrained()
      - text: If the folder is a whole pipeline, name the part, as in subfolder="unet". If it has no weights, download it again
    links: https://github.com/Tencent-Hunyuan/Hunyuan3D-2/issues/262
    match: "OSError: Error no file named diffusion_pytorch_model.bin found in directory weights/unet."

  - text: Error no file named diffusion_pytorch_model.
    regex: 'diffusion_pytorch_model\.(?<variant>\w+)\.(?:bin|safetensors) found in directory'
    cause: data.missing-file
    title: the model has no {variant} variant of these weights
    fixes:
      - text: Remove variant= from from_pretrained(), or --variant from the command. The precision is a separate option
      - text: If that variant is split into several files, upgrade Diffusers
        command: pip install -U diffusers
    links: https://github.com/huggingface/diffusers/issues/10928
    match: "OSError: Error no file named diffusion_pytorch_model.fp16.bin found in directory weights/unet."

  - text: ") and bias type ("
    regex: 'Input type \((?:float|c10::Half|c10::BFloat16)\) and bias type'
    frames: 'diffusers[/\\]pipelines[/\\]'
    cause: model.dtype
    title: the parts of the pipeline have different precisions
    fixes:
      - text: During training, call the pipeline inside a "with torch.autocast("cuda")" block
      - text: Otherwise load each part that you pass in, such as the VAE, in the pipeline's precision
    links: https://github.com/huggingface/diffusers/pull/6259
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/diffusers/pipelines/flux/pipeline_flux.py", line 9, in __call__
      RuntimeError: Input type (float) and bias type (c10::Half) should be the same

  - text: ") and bias type ("
    regex: 'Input type \((?:float|c10::Half|c10::BFloat16)\) and bias type'
    frames: '\A(?!(?s:.*)diffusers[/\\]pipelines[/\\])(?s:.*)diffusers[/\\]models[/\\]\S*autoencoder\w*\.py in _?encode'
    cause: model.dtype
    title: the images and the VAE have different precisions
    fixes:
      - text: Cast the images to the VAE's type, and cast the latents back afterwards. SDXL's own VAE must stay in float32
        command: vae.encode(pixel_values.to(vae.dtype))
    links: https://github.com/huggingface/diffusers/issues/4619
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/diffusers/models/autoencoders/autoencoder_kl.py", line 9, in encode
      RuntimeError: Input type (c10::Half) and bias type (float) should be the same

incidents:
  - text: 'stft requires the return_complex parameter'
    cause: setup.version-mismatch
    title: since PyTorch 2.0, torch.stft() needs return_complex
    fixes:
      - text: Pass return_complex=True, and wrap the call in torch.view_as_real() to get the old shape
      - text: Or pass return_complex=False, which gives the old shape and a warning
    links:
      - https://github.com/pytorch/pytorch/pull/86724
      - https://github.com/zhenye234/CoMoSpeech/pull/5
    match: 'RuntimeError: stft requires the return_complex parameter be given for real inputs'

  - text: 'istft requires a complex-valued input'
    cause: setup.version-mismatch
    title: since PyTorch 2.0, torch.istft() takes only complex tensors
    fixes:
      - text: Pass torch.view_as_complex(x.contiguous()), or torch.complex(real, imag)
    links: https://github.com/pytorch/pytorch/pull/62179
    match: 'RuntimeError: istft requires a complex-valued input tensor matching the output from stft with return_complex=True.'

  - text: ['Couldn''t find appropriate backend to handle uri', 'No audio I/O backend is available']
    cause: setup.missing-library
    title: torchaudio has no library that can read or write this file
    fixes:
      - text: Install soundfile, which handles WAV and FLAC
        command: pip install soundfile
      - text: For MP4, M4A and other formats, install an FFmpeg that torchaudio supports
        command: conda install -c conda-forge "ffmpeg<7"
    links:
      - https://github.com/Stability-AI/stable-audio-3/issues/32
      - https://github.com/facebookresearch/encodec/issues/79
    match: 'RuntimeError: Couldn''t find appropriate backend to handle uri a.wav and format None.'

  - text: 'Padding size should be less than the corresponding input dimension'
    cause: model.shape
    title: the input is shorter than its reflection padding
    fixes:
      - text: Convert the audio to mono. It is probably stereo, with the channels in the last dimension
        when: channels-last
      - text: Leave out or pad the clips or images that are very small; for audio, those shorter than n_fft samples
    links:
      - https://github.com/huggingface/dataspeech/issues/25
      - https://github.com/vskadandale/vocalist/issues/2
    match: 'RuntimeError: Argument #4: Padding size should be less than the corresponding input dimension, but got: padding (256, 256) at dimension 2 of input [1, 8000, 2]'

  - text: 'NoBackendError'
    regex: '^(?:audioread\.[\w.]*)?NoBackendError'
    cause: setup.missing-library
    title: librosa found no program that can decode this audio file
    fixes:
      - text: Install FFmpeg, and put it on the PATH
        command: conda install -c conda-forge ffmpeg
      - text: If you have FFmpeg, the file is damaged or is not audio. Print its path, and leave it out
    links: https://github.com/CorentinJ/Real-Time-Voice-Cloning/issues/21
    match: 'audioread.exceptions.NoBackendError'

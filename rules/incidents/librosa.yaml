incidents:
  - text: positional argument
    regex: '(?|: (?<function>mel|melspectrogram|mfcc|chroma_stft|rms)\(\) takes 0|: (?<function>pad_center|resample|pitch_shift|time_stretch|fix_length)\(\) takes 1) positional'
    cause: setup.version-mismatch
    title: librosa 0.10 takes the arguments of {function}() only by name
    fixes:
      - text: Name each argument in the call, as in y=audio, sr=sr, n_fft=n_fft
      - text: Or go back to NetworkX 2.3
        command: pip install librosa==0.9.2
    links: https://github.com/Hangz-nju-cuhk/Talking-Face_PC-AVS/issues/65
    match: "TypeError: mel() takes 0 positional arguments but 5 were given"

  - text: No module named 'numba.decorators'
    cause: setup.version-mismatch
    title: librosa before 0.8 imports a module that Numba 0.50 removed
    fixes:
      - text: Upgrade librosa
        command: pip install 'librosa>=0.8'
      - text: Or go back to an older Numba
        command: pip install numba==0.48
    links: https://github.com/librosa/librosa/issues/1160
    match: "ModuleNotFoundError: No module named 'numba.decorators'"

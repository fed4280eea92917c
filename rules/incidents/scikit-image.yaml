incidents:
  - text: compare_
    regex: '(?:name|attribute) ''(?<name>compare_(?:ssim|psnr|mse|nrmse))'''
    cause: setup.version-mismatch
    title: scikit-image 0.18 removed {name}
    fixes:
      - text: Import it from skimage.metrics, where compare_ssim is structural_similarity and compare_psnr is peak_signal_noise_ratio
      - text: Or go back to NetworkX 2.3
        command: pip install scikit-image==0.17.2
    links: https://github.com/williamfzc/stagesepx/issues/150
    match: "ImportError: cannot import name 'compare_psnr' from 'skimage.measure'"

  - text: win_size exceeds image extent
    misleads: true
    confidence: possible
    cause: setup.version-mismatch
    title: SSIM treated the color or batch axis as the image's height or width
    fixes:
      - text: Pass channel_axis=-1 instead of multichannel=True, which new releases ignore
      - text: Or go back to a release that takes multichannel
        command: pip install scikit-image==0.19.3
      - text: Give it one image at a time, as height, width and channels
    links: https://github.com/VITA-Group/DeblurGANv2/issues/152
    match: "ValueError: win_size exceeds image extent."

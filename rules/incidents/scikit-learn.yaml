incidents:
  - text: sklearn.utils.linear_assignment_
    cause: setup.version-mismatch
    title: scikit-learn 0.23 removed linear_assignment_
    fixes:
      - text: Use scipy.optimize.linear_sum_assignment; np.array(result).T gives the old array of pairs
      - text: Or go back to NetworkX 2.3
        command: pip install scikit-learn==0.22.2
    links: https://github.com/xingyizhou/CenterTrack/issues/74
    match: "ModuleNotFoundError: No module named 'sklearn.utils.linear_assignment_'"

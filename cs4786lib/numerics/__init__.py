"""What several topics share, and the machinery that no lecture teaches.

- The form of the library: `inputs` checks arguments, `frozen` makes results, `runs` steps through
  an iteration, `compiled` speeds up a loop, and `threads` keeps small problems on one.
- Points: `scaling`, `distances`, `neighbors`, `graphs`, `gram` and `spectrogram`.
- Judging a result: `splits`, `scores`, `silhouette` and `derivatives`.
- Probabilities and their logarithms: `probability`.
- Solvers: `descent`, `linear`, `rank`, `eigen` with `lanczos`, `laplacian_eigen`,
  `laplacian_solve` and `repulsion_grid`.
"""

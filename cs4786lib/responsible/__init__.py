"""Responsible learning: privacy, honest evaluation and fairness.

- Lecture 20, differential privacy: `privacy` and `private_descent`.
- Lecture 21, the reusable holdout: `thresholdout`, and the experiment in `reuse`.
- Lecture 22, fairness: `fairness` to audit, and `postprocessing` and `constrained` to repair. Both
  repairs solve the linear program in `lottery`.
"""

"""Clustering: finding groups in data that has no labels.

- Lecture 8, k-means: `kmeans`.
- Lecture 9, linkage: `linkage`, and `spanning_tree` for single link.
- Lecture 10, spectral clustering: `spectral`.
"""

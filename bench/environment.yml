# The peers. The benchmark installs them with micromamba, into the user's cache folder.
channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy=2.5
  - scipy=1.18
  - scikit-sparse=0.5
  - scikit-learn=1.9
  - scikit-image=0.26
  - pyamg=5.3
  - py-opencv=5.0
  - networkx
  - pillow
  - threadpoolctl

"""The programs that segmentd is measured against. `python -m peers` serves them to the benchmark."""

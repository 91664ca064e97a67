"""Saves one drawing in the ways that Go's encoder cannot. It needs Pillow, and libjpeg-turbo's cjpeg."""

import io
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

here = Path(__file__).parent
y, x = np.mgrid[:53, :43]
grain = np.random.default_rng(1).normal(0, 12, x.shape) * (y > 24)
colours = np.dstack([60 + 3 * x, 190 - 2 * y, 128 + 60 * np.sin((x + y) / 12)]) + grain[..., None]
drawing = Image.fromarray(colours.clip(0, 255).astype(np.uint8))

source = io.BytesIO()
drawing.save(source, "PPM")
for name, flags in {
    "baseline": "",
    "progressive": "-progressive",
    "restarts": "-restart 2B",
    "progressive-restarts": "-progressive -restart 3B",
    "411": "-sample 4x1",
    "rgb": "-rgb",
    "uneven": "-sample 3x2,1x2,1x1",
}.items():
    command = ["cjpeg", "-quality", "90", "-optimize", *flags.split()]
    (here / f"{name}.jpg").write_bytes(
        subprocess.run(command, input=source.getvalue(), capture_output=True, check=True).stdout
    )
for name, subsampling in {"cmyk": 0, "cmyk-420": 2}.items():
    drawing.convert("CMYK").save(here / f"{name}.jpg", quality=90, optimize=True, subsampling=subsampling)

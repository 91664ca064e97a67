"""Check segmentd's files against the tools that people use.

Pillow, NumPy, pycocotools and shapely must each recover the label map exactly from its form. And a picture
that Pillow saves in another way must give the same labels or, if the way is lossy, nearly the same.

    python service/codec/check_readers.py [--grabcut FOLDER]
"""

import argparse
import contextlib
import io
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageDraw, ImageFilter
from pycocotools.coco import COCO

Labels = NDArray[np.uint16]
Saver = Callable[[Image.Image, Path], None]

ROOT = Path(__file__).resolve().parents[2]
LOSSY_COVERING = 0.93
ORIENTATION = 274


def require(condition: bool, failure: str) -> None:
    if not condition:
        raise SystemExit(f"failed: {failure}")


def segment(program: Path, *arguments: str | Path) -> None:
    subprocess.run([program, "--quiet", *arguments], check=True)


def read_png(path: Path) -> Labels:
    return np.array(Image.open(path)).astype(np.uint16)


def read_coco(path: Path) -> Labels:
    with contextlib.redirect_stdout(io.StringIO()):
        coco = COCO(str(path))
    labels = np.zeros((coco.imgs[1]["height"], coco.imgs[1]["width"]), np.uint16)
    for annotation in coco.anns.values():
        mask = coco.annToMask(annotation).astype(np.uint16)
        rows, columns = np.nonzero(mask)
        box = [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]
        require(annotation["area"] == len(rows) and annotation["bbox"] == box, f"{path.name}: area or bbox")
        labels += mask * annotation["category_id"]
    return labels


def read_geojson(path: Path, height: int, width: int) -> Labels:
    rows, columns = np.mgrid[:height, :width] + 0.5
    labels = np.zeros((height, width), np.uint16)
    for feature in json.loads(path.read_text())["features"]:
        shape = shapely.geometry.shape(feature["geometry"])
        require(shape.is_valid, f"{path.name}: {shapely.is_valid_reason(shape)}")
        require(shape.area == feature["properties"]["area"], f"{path.name}: area")
        shapely.prepare(shape)
        labels += shapely.contains_xy(shape, columns, rows).astype(np.uint16) * feature["properties"]["label"]
    return labels


def check_forms(program: Path, photo: Path, options: list[str | Path], known: Labels | None = None) -> None:
    out = photo.parent / "forms"
    label = 1 if known is None else int(known.max())
    forms = "labels,npy,coco,geojson,mask,cutout,overlay,embedding"
    segment(program, photo, "-o", out, "-f", forms, "--label", str(label), *options)

    def result(form: str) -> Path:
        return out / f"{photo.stem}.{form}"

    labels = np.load(result("labels.npy")) if known is None else known
    readers = {
        "Pillow": read_png(result("labels.png")),
        "NumPy": np.load(result("labels.npy")),
        "pycocotools": read_coco(result("coco.json")),
        "shapely": read_geojson(result("segments.geojson"), *labels.shape),
    }
    for name, found in readers.items():
        require(np.array_equal(found, labels), f"{name} reads other labels for {photo.name}")
    chosen = labels == label
    cutout = np.array(Image.open(photo).convert("RGBA")) * chosen[..., None]
    require(np.array_equal(read_png(result(f"mask-{label}.png")), 255 * chosen), f"{photo.name}: mask")
    require(np.array_equal(read_png(result(f"cutout-{label}.png")), cutout), f"{photo.name}: cutout")
    require(read_png(result("overlay.png")).shape[:2] == labels.shape, f"{photo.name}: overlay")
    require(np.load(result("embedding.npy")).ndim == 3, f"{photo.name}: embedding")
    print(f"{photo.name}: {', '.join(readers)} agree on {len(np.unique(labels))} labels")


def check_speckles(program: Path, folder: Path) -> None:
    """Marks on every pixel force a known result, full of holes, islands and corners that touch."""
    random = np.random.default_rng(1)
    labels = random.choice(np.array([0, 3, 7, 300], np.uint16), (37, 53), p=[0.1, 0.3, 0.15, 0.45])
    pixels = random.integers(0, 256, (*labels.shape, 4), np.uint8)
    pixels[..., 3] = 255 * (labels > 0)
    Image.fromarray(pixels).save(folder / "speckles.png")
    Image.fromarray(labels).save(folder / "marks.png")
    check_forms(program, folder / "speckles.png", ["-s", folder / "marks.png"], labels)


def saver(mode: str = "RGB", **settings: object) -> Saver:
    return lambda image, path: image.convert(mode).save(path, None, **settings)


def turned(**settings: object) -> Saver:
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    return lambda image, path: saver("RGB", exif=exif, **settings)(image.transpose(Image.Transpose.ROTATE_90), path)


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
LOSSLESS = {
    "plain.png": saver(),
    "opaque.png": saver("RGBA"),
    "profile.png": saver(icc_profile=SRGB),
    "turned.png": turned(),
    "lossless.webp": saver(lossless=True),
    "bitmap.bmp": saver(),
    "lzw.tif": saver(compression="tiff_lzw"),
    "inks.tif": saver("CMYK"),
}
LOSSY = {
    "444.jpg": saver(quality=90, subsampling=0),
    "422.jpg": saver(quality=90, subsampling=1),
    "420.jpg": saver(quality=90, subsampling=2),
    "progressive.jpg": saver(quality=90, progressive=True),
    "cmyk.jpg": saver("CMYK", quality=90),
    "sideways.jpg": turned(quality=90),
    "lossy.webp": saver(quality=90),
    "palette.gif": lambda image, path: image.quantize(256).save(path),
}


def covering(labels: Labels, reference: Labels) -> float:
    total = 0.0
    for label in np.unique(reference):
        want, got = reference == label, labels == label
        total += want.mean() * (want & got).sum() / (want | got).sum()
    return float(total)


def compare_savings(program: Path, photo: Path, scribbles: Path, folder: Path) -> dict[str, float]:
    """Gives each lossy form's covering against the lossless ones, which must all be the same."""
    (folder / "in").mkdir(parents=True)
    image = Image.fromarray(np.array(Image.open(photo).convert("RGB")))
    for name, save in (LOSSLESS | LOSSY).items():
        save(image, folder / "in" / name)
    segment(program, folder / "in", "-s", scribbles, "-o", folder)
    labels = {name: read_png(folder / f"{Path(name).stem}.labels.png") for name in LOSSLESS | LOSSY}
    for name in LOSSLESS:
        require(np.array_equal(labels[name], labels["plain.png"]), f"{photo.name} as {name} gives other labels")
    return {name: covering(labels[name], labels["plain.png"]) for name in LOSSY}


def soft_strokes(size: tuple[int, int]) -> Image.Image:
    """A blurred stroke on each of the sample's six things."""
    sheet = Image.new("RGB", size, "white")
    strokes = {
        "red": (30, 30, 100, 180),
        "orange": (490, 80, 520, 95),
        "yellow": (100, 265, 580, 235),
        "green": (380, 320, 610, 360),
        "blue": (40, 380, 400, 405),
        "magenta": (175, 70, 200, 160),
    }
    for colour, path in strokes.items():
        ImageDraw.Draw(sheet).line(path, colour, 7)
    return sheet.filter(ImageFilter.GaussianBlur(2))


def check_sample(program: Path, folder: Path) -> None:
    photo, strokes = folder / "sample.png", folder / "strokes.png"
    subprocess.run([program, "sample", "-o", photo], check=True)
    check_forms(program, photo, ["-k", "40"])
    soft_strokes(Image.open(photo).size).save(strokes)
    scores = compare_savings(program, photo, strokes, folder / "savings")
    require(read_png(folder / "savings" / "plain.labels.png").max() == 6, "six brushes must give six labels")
    for name, score in scores.items():
        require(score >= LOSSY_COVERING, f"{name} covers only {score:.3f} of the lossless result")
    print(f"{len(LOSSLESS)} lossless forms agree; {len(LOSSY)} lossy ones cover {min(scores.values()):.3f} or more")


def report_grabcut(program: Path, data: Path, folder: Path) -> None:
    tasks = [
        compare_savings(program, next((data / "images").glob(f"{marks.stem}.*")), marks, folder / marks.stem)
        for marks in sorted((data / "scribbles").glob("*.png"))
    ]
    for name in LOSSY:
        scores = np.array([task[name] for task in tasks])
        reached = f"{(scores >= LOSSY_COVERING).sum()} of {len(scores)} reach {LOSSY_COVERING}"
        print(f"{name:16} mean {scores.mean():.3f}, lowest {scores.min():.3f}; {reached}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--grabcut", type=Path, help="also compare the lossy forms on its images/ and scribbles/")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        program = folder / "segment.exe"
        subprocess.run(["go", "build", "-o", program, "./cmd/segment"], check=True, cwd=ROOT)
        check_speckles(program, folder)
        check_sample(program, folder)
        if arguments.grabcut:
            report_grabcut(program, arguments.grabcut, folder)


if __name__ == "__main__":
    main()

"""What the checks of the viewer and the page share."""
import time
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / "build" / "release"
TOOL = RELEASE / "midge"
FOX = ROOT / "examples" / "models" / "fox.glb"
OUTPUT = ROOT / "build" / "screens"
OUTPUT.mkdir(parents=True, exist_ok=True)


def eventually(probe, seconds: float = 60):
    """Gives the probe's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"nothing after {seconds} s")
        time.sleep(0.1)
    return result


def same(a: Image.Image, b: Image.Image) -> bool:
    return a.size == b.size and a.convert("RGB").tobytes() == b.convert("RGB").tobytes()

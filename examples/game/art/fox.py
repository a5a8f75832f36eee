"""The lighthouse keeper: a fox in a raincoat, with nine bones and five clips."""
import math

from gltf import Gltf
from modelling import Point, Shape

FUR, CREAM, DARK = (244, 124, 44), (255, 246, 228), (70, 46, 52)
COAT, SCARF = (52, 120, 232), (255, 214, 64)
SIDES = (("left", 1), ("right", -1))

JOINTS = {"hips": (None, (0, 0.46, 0)), "chest": ("hips", (0, 0.62, 0)), "head": ("chest", (0, 0.94, 0)),
          "tail": ("hips", (0, 0.48, -0.18)), "tail tip": ("tail", (0, 0.62, -0.56)),
          **{f"{side} arm": ("chest", (0.22 * x, 0.85, 0)) for side, x in SIDES},
          **{f"{side} leg": ("hips", (0.13 * x, 0.44, 0)) for side, x in SIDES}}


def body() -> Shape:
    fox = Shape("fox", smooth=True)
    fox.lathe(COAT, [(0, 0.38), (0.32, 0.36), (0.26, 0.64), (0.17, 0.92)], 8, scale=(1, 1, 0.85),
              bones=[{"hips": 1}, {"hips": 1}, {"hips": 0.5, "chest": 0.5}, {"chest": 1}])
    fox.lathe(SCARF, [(0.17, 0.83), (0.26, 0.91), (0.15, 1)], 8, bones="chest")
    fox.lathe([CREAM, FUR, FUR, FUR], [(0, -0.26), (0.29, -0.15), (0.35, 0), (0.25, 0.2), (0, 0.28)], 8, (0, 1.2, 0),
              (1.05, 1, 0.88), (-8, 0, 0), "head")
    fox.lathe([CREAM, DARK, DARK], [(0.17, 0), (0.055, 0.22), (0.055, 0.26), (0, 0.3)], 5, (0, 1.13, 0.2), (1, 1, 0.75),
              (90, 0, 0), "head")
    fox.lathe([FUR, FUR, CREAM], [(0.05, 0), (0.18, 0.3), (0.19, 0.55), (0, 0.88)], 6, (0, 0.46, -0.16),
              turn=(-68, 0, 0), bones=[{"tail": 1}, {"tail": 0.75, "tail tip": 0.25}, {"tail tip": 1}, {"tail tip": 1}])
    for side, x in SIDES:
        fox.lathe([FUR, DARK], [(0.15, 0), (0.09, 0.22), (0, 0.38)], 4, (0.19 * x, 1.34, -0.02), (1.1, 1, 0.6),
                  (0, 0, -16 * x), "head")
        fox.ball(DARK, (0.045, 0.065, 0.04), (0.145 * x, 1.27, 0.245), 4, 2, bones="head")
        fox.lathe([DARK, DARK, COAT], [(0, -0.43), (0.07, -0.37), (0.085, -0.29), (0.07, 0.02)], 5, (0.2 * x, 0.85, 0),
                  turn=(0, 0, 24 * x), bones=f"{side} arm")
        fox.lathe(FUR, [(0.065, 0.1), (0.1, 0.46)], 5, (0.13 * x, 0, 0), bones=f"{side} leg")
        fox.ball(DARK, (0.1, 0.09, 0.16), (0.13 * x, 0.09, 0.04), 5, bones=f"{side} leg")
    return fox


def pose(lift: float, lean: float, head: Point, arms: tuple[float, float], spread: float, legs: tuple[float, float],
         tail: float, wag: float, twist: float = 0) -> dict[str, Point]:
    """A positive pitch swings a limb backwards."""
    limbs = {}
    for (side, x), arm, leg in zip(SIDES, arms, legs):
        limbs |= {f"{side} arm": (arm, 0, spread * x), f"{side} leg": (leg, 0, 0)}
    return {"lift": (0, lift, 0), "chest": (lean, twist, 0), "head": head, "tail": (tail, wag, 0),
            "tail tip": (tail / 2, wag * 1.2, 0), **limbs}


# Seconds, and the pose from the sine and cosine of the cycle.
CLIPS = {
    "idle": (2.4, lambda s, c: pose(0.012 * c - 0.012, 2 * c, (0, 22 * s, 4 * s), (3 * c, 3 * c), 0, (0, 0),
                                    8, 24 * s)),
    "run": (0.48, lambda s, c: pose(0.1 * s * s, 14, (-10, -9 * s, 0), (-60 * s, 60 * s), 10, (58 * s, -58 * s),
                                    14 * c * c - 10, 16 * c, 14 * s)),
    "jump": (0.5, lambda s, c: pose(0, -4, (-8, 0, 0), (0, 0), 85 + 14 * s, (-48, 36), 26, 8 * s)),
    "cheer": (0.7, lambda s, c: pose(0.2 - 0.2 * c, -6, (-16, 0, 9 * s), (-15, -15), 95 - 25 * c,
                                     (14 - 14 * c, 14 - 14 * c), 20, 38 * s)),
    "slump": (3, lambda s, c: pose(-0.31, 16 + 2 * c, (22, 16 * s, 0), (-28, -28), -8, (-84, -84), -4, 7 * s)),
}


def fox() -> Gltf:
    file = Gltf()
    file.skeleton(JOINTS)
    file.place(body())
    for name, (seconds, at) in CLIPS.items():
        file.clip(name, seconds, [at(math.sin(i * math.tau / 12), math.cos(i * math.tau / 12)) for i in range(13)])
    return file

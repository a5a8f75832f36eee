"""Shapes made of coloured triangles. Y is up, lengths are metres, angles are degrees, and fronts are +Z."""
import math
from dataclasses import dataclass, field

Point = tuple[float, float, float]
Color = tuple[int, int, int]
Weights = dict[str, float]


def turned(point: Point, pitch: float = 0, yaw: float = 0, roll: float = 0) -> Point:
    """As the engine's setEuler does."""
    p = list(point)
    for angle, a, b in ((roll, 0, 1), (pitch, 1, 2), (yaw, 2, 0)):
        sine, cosine = math.sin(math.radians(angle)), math.cos(math.radians(angle))
        p[a], p[b] = p[a] * cosine - p[b] * sine, p[a] * sine + p[b] * cosine
    return tuple(p)


def plus(a: Point, b: Point) -> Point:
    return tuple(x + y for x, y in zip(a, b))


def minus(a: Point, b: Point) -> Point:
    return tuple(x - y for x, y in zip(a, b))


def unit(v: Point) -> Point:
    return tuple(x / math.hypot(*v) for x in v)


def normal_of(a: Point, b: Point, c: Point) -> Point:
    u, v = minus(b, a), minus(c, a)
    return unit((u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]))


@dataclass(frozen=True)
class Corner:
    position: Point
    normal: Point | None = None
    weights: tuple[tuple[str, float], ...] = ()
    color: Color | None = None


@dataclass
class Shape:
    name: str
    smooth: bool = False
    faces: dict[Color, list[tuple[Corner, Corner, Corner]]] = field(default_factory=dict)

    def polygon(self, color: Color, *points: Point) -> "Shape":
        for b, c in zip(points[1:], points[2:]):
            self.faces.setdefault(color, []).append((Corner(points[0]), Corner(b), Corner(c)))
        return self

    def lathe(self, colors: Color | list[Color], profile: list[tuple[float, float]], sides: int, at: Point = (0, 0, 0),
              scale: Point = (1, 1, 1), turn: Point = (0, 0, 0), bones: str | list[Weights] = "") -> "Shape":
        """Sweeps (radius, height) pairs, from the bottom up, about Y. A radius of zero closes an end.

        A list of colours has one for each band, and a list of bones has the weights of each ring.
        """
        def corner(ring: int, side: int) -> Corner:
            radius, height = profile[ring]
            below, above = profile[max(ring - 1, 0)], profile[min(ring + 1, len(profile) - 1)]
            yaw = 360 * (side % sides + 0.5) / sides
            outwards = (0, below[0] - above[0], above[1] - below[1] if radius else 0)
            position = tuple(x * s for x, s in zip(turned((0, height, radius), yaw=yaw), scale))
            normal = tuple(x / s for x, s in zip(turned(outwards, yaw=yaw), scale))
            weights = bones[ring] if isinstance(bones, list) else {bones: 1} if bones else {}
            return Corner(plus(at, turned(position, *turn)), unit(turned(normal, *turn)) if self.smooth else None,
                          tuple(weights.items()))

        for ring in range(len(profile) - 1):
            faces = self.faces.setdefault(colors[ring] if isinstance(colors, list) else colors, [])
            for side in range(sides):
                a, b = corner(ring, side), corner(ring, side + 1)
                c, d = corner(ring + 1, side + 1), corner(ring + 1, side)
                faces += [face for face, radius in (((a, b, c), profile[ring][0]), ((a, c, d), profile[ring + 1][0]))
                          if radius]
        return self

    def box(self, color: Color, size: Point, at: Point, turn: Point = (0, 0, 0), floor: bool = False) -> "Shape":
        half = math.sqrt(0.5)
        profile = [(0, -0.5)] * floor + [(half, -0.5), (half, 0.5), (0, 0.5)]
        return self.lathe(color, profile, 4, at, size, turn)

    def ball(self, color: Color, size: Point, at: Point, sides: int = 6, bands: int = 3, **rest) -> "Shape":
        angles = [math.pi * band / bands for band in range(bands + 1)]
        profile = [(round(math.sin(angle), 6), -math.cos(angle)) for angle in angles]
        return self.lathe(color, profile, sides, at, size, **rest)

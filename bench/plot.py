"""Draws delay against tables, as SVG."""

from math import log10

from bench.servers import Figures
from bench.tables import LIMIT_MS

LINES = {
    "textbook": ("Textbook Channels", "#777777"),
    "boardgameio": ("boardgame.io", "#1f6fb2"),
    "nertz": ("Nertz on Daphne", "#167a4a"),
    "nertz-uvicorn": ("Nertz on uvicorn", "#c8321f"),
}
LEFT, RIGHT, TOP, BOTTOM = 60, 700, 50, 330


def plot(curves: dict[str, list[Figures]]) -> str:
    widest = max(figures["tables"] for curve in curves.values() for figures in curve)

    def x(tables: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * tables / widest)

    def y(ms: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * log10(min(max(ms, 1), 1000)) / 3)

    parts = [f'<text x="{(LEFT + RIGHT) // 2}" y="{BOTTOM + 40}" text-anchor="middle">tables of four seats</text>']
    for ms in 1, 10, LIMIT_MS, 1000:
        parts.append(f'<path d="M{LEFT} {y(ms)}H{RIGHT}" stroke="{"#000" if ms == LIMIT_MS else "#ddd"}"/>')
        parts.append(f'<text x="{LEFT - 6}" y="{y(ms) + 4}" text-anchor="end">{ms} ms</text>')
    for tables in range(0, widest + 1, 50):
        parts.append(f'<text x="{x(tables)}" y="{BOTTOM + 18}" text-anchor="middle">{tables}</text>')
    for index, (name, curve) in enumerate(curves.items()):
        label, colour = LINES[name]
        points = " ".join(f"{x(figures['tables'])},{y(figures['p99_ms'] or 1000)}" for figures in curve)
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        parts.append(f'<text x="{LEFT + 160 * index}" y="24" fill="{colour}" font-weight="bold">{label}</text>')
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 380" font-family="sans-serif" font-size="12">'
    return "\n".join([head, '<rect width="720" height="380" fill="#fff"/>', *parts, "</svg>\n"])

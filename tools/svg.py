"""Screens of the app as an SVG: one as a picture, several as a recording that loops.

Unlike Textual's export, it draws block characters as rectangles and fetches no font, so it looks
the same in every page. What stays on the screen from frame to frame is written once.
"""

import re
from collections import defaultdict
from html import escape
from itertools import accumulate, groupby

from rich.cells import cell_len
from rich.style import Style

_WIDE, _HIGH, _MARGIN = 10, 20, 12
_FONT = "16.6px 'DejaVu Sans Mono', Menlo, Consolas, monospace"
# The width, the top and the height of what a character fills of its cell.
_BLOCKS = {"█": (10, 0, 20), "▀": (10, 0, 10), "▄": (10, 10, 10), "▊": (7, 3, 14)}
# A sign stands alone, for it may come from another font, with another width.
_STRETCH = re.compile(r"█+|▀+|▄+|─+|[!-~\w]+|\S")


def shapes_on(app):
    """What the screen shows now: (layer, markup) pairs, with the backgrounds in layer 0."""
    shapes, theme = set(), app.ansi_theme

    def hex_of(colour, is_ink):
        if colour is None:
            return (theme.foreground_color if is_ink else theme.background_color).hex
        return colour.get_truecolor(theme, foreground=is_ink).hex

    def look(segment):
        style = segment.style or Style()
        ink, paper = hex_of(style.color, True), hex_of(style.bgcolor, False)
        return *((paper, ink) if style.reverse else (ink, paper)), style.bold

    for row, strip in enumerate(app.screen._compositor.render_strips()):
        x, y = 0, row * _HIGH
        for (ink, paper, bold), segments in groupby(strip, look):
            text = "".join(segment.text for segment in segments)
            shapes.add((0, _rectangle(x, y, cell_len(text) * _WIDE, _HIGH, paper)))
            for found in _STRETCH.finditer(text):
                left = x + cell_len(text[: found.start()]) * _WIDE
                shapes.add((1, _stretch(left, y, found[0], ink, bold)))
            x += cell_len(text) * _WIDE
    return shapes


def _rectangle(x, y, width, height, colour):
    return f'<path d="M{x} {y}h{width}v{height}H{x}" fill="{colour}"/>'


def _stretch(x, y, text, ink, bold):
    if text[0] in _BLOCKS:
        width, top, height = _BLOCKS[text[0]]
        return _rectangle(x, y + top, width * len(text), height, ink)
    length = f' textLength="{cell_len(text) * _WIDE}"' if len(text) > 3 else ""
    weight = ' class="b"' if bold else ""
    return f'<text x="{x}" y="{y + 15}" fill="{ink}"{length}{weight}>{escape(text)}</text>'


def svg_of(frames, size, paper="#121212"):
    """`frames` are (shapes, seconds) pairs. A viewer that cannot animate shows the first."""
    shown_in = defaultdict(list)
    for number, (shapes, _seconds) in enumerate(frames):
        for shape in shapes:
            shown_in[shape].append(number)
    groups = defaultdict(list)
    for (layer, markup), numbers in sorted(shown_in.items()):
        if not (layer == 0 and paper in markup):
            groups[layer, tuple(numbers)].append(markup)
    *starts, total_s = accumulate((seconds for _shapes, seconds in frames), initial=0)

    def group(numbers, markup):
        if len(numbers) == len(frames):
            return "".join(markup)
        states = ["inline" if number in numbers else "none" for number in range(len(frames))]
        changes = [n for n, state in enumerate(states) if n == 0 or state != states[n - 1]]
        values = ";".join(states[n] for n in changes)
        times = ";".join(f"{starts[n] / total_s:.4g}" for n in changes)
        return (
            f'<g display="{states[0]}"><animate attributeName="display" values="{values}" '
            f'keyTimes="{times}" dur="{total_s:.4g}s" '
            'calcMode="discrete" repeatCount="indefinite"/>'
            f"{''.join(markup)}</g>"
        )

    width, height = size[0] * _WIDE + 2 * _MARGIN, size[1] * _HIGH + 2 * _MARGIN
    rows = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">',
        f"<style>text{{font:{_FONT}}}.b{{font-weight:bold}}path{{shape-rendering:crispEdges}}</style>",
        f'<rect width="{width}" height="{height}" rx="10" fill="{paper}"/>',
        f'<g transform="translate({_MARGIN} {_MARGIN})">',
        *(group(numbers, markup) for (_layer, numbers), markup in sorted(groups.items())),
        "</g></svg>\n",
    ]
    return "\n".join(rows)

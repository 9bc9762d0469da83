"""Draws the PNG icons and the link-preview image from the site's own SVG and styles. Run it after changing those."""

import os
import shutil
from pathlib import Path

import django
from django.template.loader import render_to_string
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "nertz_site/static/site"
STYLES = [SITE / "tokens.css", SITE / "site.css", ROOT / "games/static/games/css/cards.css", SITE / "pictures.css"]
PREVIEW = """
<div class="felt" style="display: grid; grid-template-columns: 1fr 600px; place-content: center; align-items: center;
                         height: 100vh; padding: 0 50px 0 70px">
  <div>
    <div class="wordmark" style="font-size: 116px; gap: 10px"><span style="width: 140px">{logo}</span>Nertz</div>
    <h1 style="margin: .5em 0; font-size: 62px">
      Solitaire, but<br><em style="color: var(--gold)">it’s a race.</em>
    </h1>
  </div>
  {scene}
</div>"""
FLAT = "body { background: none } .felt { background-image: none }"  # Gradients make large PNGs.
# Phones cut their own shape out of this one, so the felt runs to the edge.
FULL_ICON = '<div class="felt" style="height: 100vh; padding: 17%">{logo}</div>'


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nertz_site.settings")
    django.setup()
    logo, icon = ((SITE / name).read_text() for name in ("logo.svg", "icon.svg"))
    pictures = {
        "icon-192.png": (192, 192, icon),
        "icon-512.png": (512, 512, icon),
        "icon-full.png": (512, 512, FULL_ICON.format(logo=logo)),
        "preview.png": (1200, 630, PREVIEW.format(logo=logo, scene=render_to_string("site/scene.html"))),
    }
    css = "".join(path.read_text(encoding="utf-8") for path in STYLES)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(reduced_motion="reduce")
        for name, (width, height, markup) in pictures.items():
            page.set_viewport_size({"width": width, "height": height})
            page.set_content(f"<!doctype html><style>{css} {FLAT}</style>{markup}")
            page.screenshot(path=SITE / name, omit_background=True)


if __name__ == "__main__":
    main()

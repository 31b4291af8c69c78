import json
import os
import re
import shutil
import subprocess
from html import escape, unescape

import pytest

import symagg

MARKUP = "<img src=x onerror=alert(1)>"

# The page allows no script, so this one looks at it from a frame outside.
INSPECTOR = """<iframe src="audit.html" width="400" onload="
  const page = this.contentDocument;
  document.body.textContent = JSON.stringify({
    drawn: [...page.images].map(image => image.naturalWidth > 0),
    headings: [...page.querySelectorAll('h2')].map(heading => heading.textContent),
    cells: [...page.querySelectorAll('td')].map(cell => cell.textContent),
    overflows: page.documentElement.scrollWidth > 400,
  })"></iframe>"""


@pytest.fixture(scope="module")
def page(example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "reviews.csv").write_text(example.read_text().replace("P04", MARKUP))
    symagg.audit(folder / "reviews.csv", "median", against="mean", html=folder / "audit.html")
    return folder / "audit.html"


def test_the_page_is_self_contained_and_text_stays_text(page):
    text = page.read_text(encoding="utf-8")
    assert escape(MARKUP) in text
    assert MARKUP not in text
    assert {link[:5] for link in re.findall(r'src="(.*?)"', text)} == {"data:"}
    assert "<script" not in text


def test_each_plot_stands_above_the_table_of_its_figures(page):
    below = re.findall(
        r"<img [^>]*>\s*<div.*?<th\b[^>]*>(.*?)</th>", page.read_text(encoding="utf-8"), re.DOTALL
    )
    assert below == ["distance", "ranks"]


@pytest.mark.slow
def test_a_browser_draws_the_plots_and_tables(page, tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("Chromium is not installed")
    (inspector := page.with_name("inspector.html")).write_text(INSPECTOR)
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update", f"--user-data-dir={tmp_path}"),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
        *("--allow-file-access-from-files", "--dump-dom"),
    ]
    done = subprocess.run(
        [browser, *flags, inspector.as_uri()], capture_output=True, text=True, timeout=120, check=True
    )
    seen = json.loads(unescape(re.search(r"<body>(.*)</body>", done.stdout, re.DOTALL)[1]))
    assert seen["drawn"] == [True, True]
    assert seen["headings"][:3] == ["Violations", "Assumptions", "Misreports"]
    assert MARKUP in seen["cells"]
    assert not seen["overflows"]

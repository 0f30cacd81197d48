import doctest
import re

import pytest

import mapcore
from mapcore.paths import APP_ROOT

PAGES = [APP_ROOT / "README.md", *sorted(APP_ROOT.glob("docs/*.md"))]


def run_examples(page):
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        exec(code, names)
    return names


def test_the_python_examples_run(monkeypatch):
    monkeypatch.chdir(APP_ROOT)
    readme = run_examples(APP_ROOT / "README.md")
    assert readme["typicality"].shape == (344,)
    assert readme["labels"].shape == (400, 600)
    assert readme["genres"].shape == (300, 3)
    api = run_examples(APP_ROOT / "docs/api.md")
    assert api["blame"]["share"].sum() == pytest.approx(1)
    assert set(api["painted"].flat) == {1, 2}
    assert api["scores"]["macro_auc"] > 0.5
    assert len(run_examples(APP_ROOT / "docs/large-tables.md")["findings"]) == 344


@pytest.mark.parametrize("name", mapcore.__all__)
def test_each_public_name_is_listed_and_has_an_example(name):
    assert f"`{name}" in (APP_ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert doctest.DocTestParser().get_examples(getattr(mapcore, name).__doc__)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor

import re

from mapcore.paths import APP_ROOT


def test_the_python_example_runs(monkeypatch):
    monkeypatch.chdir(APP_ROOT)
    readme = (APP_ROOT / "README.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1], names)
    assert names["typicality"].shape == (344,)
    assert names["labels"].shape == (400, 600)
    assert names["genres"].shape == (300, 3)

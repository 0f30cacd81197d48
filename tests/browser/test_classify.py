import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from mapcore.multilabel.features import ATOMFeatures


def test_upload_and_downloads(app, tmp_path):
    plants = pd.DataFrame(np.random.default_rng(0).random((80, 2)), columns=["height", "width"])
    labels = (plants > 0.5).astype(int).set_axis(["tall", "wide"], axis=1)
    plants.join(labels).to_csv(tmp_path / "plants.csv", index=False)

    app.open("/classify")
    expect(app.page.get_by_text("After fusion")).to_be_visible()
    app.upload(tmp_path / "plants.csv")

    saved = app.download("Predictions")
    assert saved.name == "plants-predictions.csv"
    predictions = pd.read_csv(saved)
    assert predictions.height.to_numpy() == pytest.approx(plants.height.to_numpy())
    wrong = predictions[["predicted_tall", "predicted_wide"]].to_numpy() != labels.to_numpy()
    assert wrong.mean() < 0.1
    hamming = app.page.get_by_test_id("stMetric").filter(has_text="Hamming loss")
    shown = float(hamming.get_by_test_id("stMetricValue").inner_text().split()[0])
    assert shown == pytest.approx(wrong.mean(), abs=0.00051)

    features = pd.read_csv(app.download("ATOM features"))
    assert features[["tall", "wide"]].equals(labels)
    expected = ATOMFeatures().fit_transform(plants, labels)
    assert features.iloc[:, 2:].to_numpy() == pytest.approx(expected, abs=1e-6)

import numpy as np
from PIL import Image
from playwright.sync_api import expect


def test_an_uploaded_photograph_downloads_as_an_upright_full_size_label_map(app, tmp_path):
    pixels = np.full((500, 800, 3), (230, 220, 60), np.uint8)
    pixels[:, :300] = (20, 30, 140)
    exif = Image.Exif()
    exif[274] = 6
    photo, broken = tmp_path / "flag.jpg", tmp_path / "broken.jpg"
    Image.fromarray(np.rot90(pixels)).save(photo, exif=exif)
    broken.write_bytes(photo.read_bytes()[:2000])

    app.open("/segment")
    app.upload(photo)
    app.page.get_by_role("slider", name="Segments").press("Home")
    expect(app.page.get_by_text("2 segments", exact=True)).to_be_visible()
    expect(app.page.get_by_text("at the full 800 × 500")).to_be_visible()

    # Neither a bad file nor a page switch loses the photograph or the setting.
    app.upload(broken)
    expect(app.page.get_by_text("broken.jpg is damaged or incomplete")).to_be_visible()
    app.go("Home")
    app.go("Segment")

    file = app.download("Label map")
    labels = np.asarray(Image.open(file))
    assert (file.name, labels.shape) == ("flag-labels-cleaned.png", (500, 800))
    assert (labels[:, :290] == 0).all()
    assert (labels[:, 310:] == 1).all()

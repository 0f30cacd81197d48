"""Write the two synthetic tables: ``python sample_data/make_synthetic.py [FOLDER]``."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd


def make_clusters() -> pd.DataFrame:
    """Four round clusters of 150 points, with 60 points of uniform noise around them."""
    rng = np.random.default_rng(0)
    centers = [(3, 3), (3, 7), (7, 3), (7, 7)]
    clusters = [rng.normal(center, 0.6, size=(150, 2)) for center in centers]
    noise = rng.uniform(-1, 11, size=(60, 2))
    points = rng.permutation(np.vstack([*clusters, noise]))
    return pd.DataFrame(points, columns=["x", "y"]).round(3)


def make_films(n_films: int = 300) -> pd.DataFrame:
    """Invented films. Each mixes two hidden styles, which drive its features and its genres."""
    rng = np.random.default_rng(0)
    # One column per style: spectacle, farce, love story, shocker, space opera, quiet film.
    profiles = {
        "runtime_min": (128, 92, 112, 94, 140, 122),
        "budget_millions": (95, 24, 18, 8, 130, 10),
        "cuts_per_min": (30, 16, 9, 20, 18, 6),
        "dialogue_percent": (32, 68, 62, 28, 42, 72),
        "night_scenes_percent": (38, 14, 28, 78, 55, 30),
        "effects_shots": (700, 60, 25, 220, 1500, 15),
        "jokes_per_hour": (12, 58, 20, 4, 8, 4),
    }
    settings = np.array(["city", "suburb", "seaside", "forest", "space", "village"])
    n_styles = len(settings)

    main, second = rng.integers(n_styles, size=(2, n_films))
    share = rng.uniform(0.5, 1.0, size=(n_films, 1))
    mix = share * np.eye(n_styles)[main] + (1 - share) * np.eye(n_styles)[second]

    films = pd.DataFrame({"film_id": [f"F{number:03d}" for number in range(1, n_films + 1)]})
    for name, profile in profiles.items():
        spread = 0.06 if name == "runtime_min" else 0.15
        values = np.exp(mix @ np.log(profile) + rng.normal(0, spread, n_films))
        films[name] = values.clip(max=95 if name.endswith("percent") else None).round().astype(int)
    anywhere = rng.integers(n_styles, size=n_films)
    films["setting"] = settings[np.where(rng.random(n_films) < 0.65, main, anywhere)]

    spectacle, farce, love, shocker, space, quiet = mix.T
    # Products and maxima give a genre several separate homes in the feature space.
    strengths = {
        "action": np.maximum(spectacle, 0.6 * space),
        "comedy": np.maximum(farce, 2.5 * love * spectacle),
        "drama": np.maximum(0.7 * quiet, 0.6 * love) - 0.5 * farce,
        "horror": shocker * (1 - farce),
        "romance": np.maximum(love, 2.5 * farce * quiet),
        "sci_fi": np.maximum(space, 2.5 * spectacle * shocker),
    }
    for genre, strength in strengths.items():
        films[genre] = (strength + rng.normal(0, 0.1, n_films) > 0.42).astype(int)
    return films


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    make_clusters().to_csv(folder / "clusters.csv", index=False, lineterminator="\n")
    make_films().to_csv(folder / "films.csv", index=False, lineterminator="\n")

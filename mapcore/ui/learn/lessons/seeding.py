"""Lesson 6: the paper's segmentation stage by stage, and a test of its three claims."""

from collections.abc import Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mapcore.imaging import ImageAnalysis, analyze_image
from mapcore.imaging.claims import Evidence, weigh_claims
from mapcore.imaging.scaling import shrink
from mapcore.io.samples import IMAGE_SAMPLES, load_photo
from mapcore.plots.lessons import seeding as plots
from mapcore.ui import glossary, widgets
from mapcore.ui.learn.controls import Controls
from mapcore.ui.learn.lesson import PICTURE_HEIGHT, Exercise, Lesson, Practice, Takeaway

PIXELS = 24_000  # few enough that four clusterings answer within a second
_LEVEL = 0.005  # objectives closer than this share of the all-pixels one are called level

_STAGES = {
    1: "**Measure.** Each pixel becomes six numbers, three for colour and three for texture "
    "(yellow is high). Its position is not among them, so a segment can come in many pieces.",
    2: "**Score.** Each feature is split into groups, and each pixel is scored (yellow is high). "
    "The most typical become seeds, the least typical noise, and the least pure boundaries.",
    3: "**Choose.** The paper clusters only the typical seeds, or all but the noise and boundary "
    "pixels (white here). Random seeds are our control. Which parts get no typical seed?",
}


def draw(controls: Controls, picture: DeltaGenerator) -> Takeaway:
    stage = controls.slider("stage", "Stage: measure, score, choose, cluster", 1, 4, 4, 1)
    photos = {key: sample.title for key, sample in IMAGE_SAMPLES.items()}
    photo = controls.menu("photo", "Photograph", photos)
    percent = controls.slider(
        "share", "Share of seeds", 1, 50, 5, 1, format="%d%%", help=glossary.meaning("seed")
    )
    n_segments = controls.slider(
        "segments", "Segments", 2, 8, 5, 1, help=glossary.meaning("segment")
    )
    seed, share = controls.seed(), percent / 100

    analysis, evidence = _analysis(photo), _evidence(photo, n_segments, share, seed)
    if stage == 1:
        figure = plots.features_figure(analysis, PICTURE_HEIGHT)
    elif stage == 2:
        figure = plots.scores_figure(analysis, analysis.roles(seed=share), PICTURE_HEIGHT)
    elif stage == 3:
        figure = plots.chosen_figure(analysis.pixels, evidence, PICTURE_HEIGHT)
    else:
        figure = plots.verdict_figure(analysis.pixels, evidence, PICTURE_HEIGHT)
    with picture:
        widgets.chart(figure, "learn-seeding")
    return Takeaway(
        _STAGES.get(stage) or _verdicts(evidence),
        _equation(stage, analysis, evidence, share),
        _code(photo, n_segments, share, seed),
        Practice("segment", photo),
    )


@st.cache_resource(show_spinner=False)
def _analysis(photo: str) -> ImageAnalysis:
    return analyze_image(shrink(load_photo(photo).pixels, PIXELS))


@st.cache_resource(max_entries=64, show_spinner=False)
def _evidence(photo: str, n_segments: int, share: float, seed: int) -> dict[str, Evidence]:
    analysis = _analysis(photo)
    return weigh_claims(analysis, n_segments, analysis.roles(seed=share), seed)


def _verdicts(evidence: Mapping[str, Evidence]) -> str:
    every, typical, random, cleaned = (evidence[method] for method in plots.METHOD_TITLES)
    return (
        f"**Are seeds faster?** Clustering them took {1000 * typical.seconds:.0f} ms against "
        f"{1000 * every.seconds:.0f} ms, not counting the time to find them. "
        f"**Are typical seeds as good?** They fit the picture {_compared(typical, every)} all "
        f"pixels do, and {_compared(typical, random)} random seeds. "
        f"**Does cleaning help?** It fits {_compared(cleaned, every)} all pixels. "
        "Fit is the objective (lower is better), and agreement is the share of pixel pairs joined "
        "or parted as with all pixels. Both favour all pixels; scores against "
        "people's own outlines are in `docs/benchmarks.md`."
    )


def _compared(one: Evidence, other: Evidence) -> str:
    if abs(one.excess - other.excess) < _LEVEL:
        return "about as well as"
    return "better than" if one.excess < other.excess else "worse than"


def _equation(
    stage: int, analysis: ImageAnalysis, evidence: Mapping[str, Evidence], share: float
) -> str:
    (height, width), seeds = analysis.shape, evidence["seeds"].clustered
    if stage == 1:
        return rf"N = {height} \times {width} = {seeds.size}\text{{ points in }}\mathbb{{R}}^6"
    if stage == 2:
        return (
            r"\text{seed if typicality} = \min_{\text{features}}\ \max_{\text{groups}}\ u"
            rf"\ \ge\ {analysis.typicality[seeds].min():.3f}"
        )
    if stage == 3:
        return rf"{share:g} \times {seeds.size} \approx {seeds.sum()}\text{{ seeds}}"
    names = {"all": "all", "seeds": "typical", "random": "random"}
    values = r",\ \ ".join(
        rf"{evidence[method].objective:.1f}\text{{ ({name})}}" for method, name in names.items()
    )
    mean = rf"\textstyle \frac{{1}}{{{seeds.size}}} \sum_{{i,j}}"
    return rf"J = {mean} u_{{ij}}^2\, d_{{ij}}^2 = {values}"


def _code(photo: str, n_segments: int, share: float, seed: int) -> str:
    return f"""
from mapcore.imaging import analyze_image
from mapcore.imaging.claims import weigh_claims
from mapcore.imaging.scaling import shrink
from mapcore.io.samples import load_photo

pixels = shrink(load_photo("{photo}").pixels, {PIXELS})
analysis = analyze_image(pixels)
roles = analysis.roles(seed={share:g})
found = weigh_claims(analysis, {n_segments}, roles, seed={seed})
for name, e in found.items():
    print(name, f"{{e.objective:.1f}} {{e.agreement:.1%}}")
    print(f"  {{1000 * e.seconds:.0f}} ms")  # varies by run
"""


LESSON = Lesson(
    question="Are typical pixels the best seeds?",
    draw=draw,
    exercise=Exercise(
        predict="On Coffee with 5 segments, which seeds give the lower objective over the whole "
        "picture: the most typical 25% of the pixels, or a random 1%?",
        answers={
            "The typical 25%": "There are more of them, but they crowd into a few areas, "
            "so the centres miss the rest of the picture.",
            "The random 1%": "A small fair sample holds every common colour and texture in "
            "proportion. A large biased one does not.",
            "They are level": "The random seeds come closer to the all-pixels result, because "
            "they are spread over the whole picture.",
        },
        right="The random 1%",
        then_try="Note the typical seeds' objective at a share of 25%, and the random seeds' at "
        "1%. Then change the random seed and the photograph: does it always hold?",
    ),
    terms=("segment", "typicality", "purity", "seed", "noise", "boundary", "fcm", "objective"),
)

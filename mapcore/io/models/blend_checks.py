"""Whether the parts of a loaded Blend model fit together."""

from mapcore.io.models import classifier_checks
from mapcore.io.models.checks import numbers, require
from mapcore.multilabel.blend import BlendClassifier
from mapcore.multilabel.blend.mixing import Mixer
from mapcore.multilabel.blend.parts import AtomPart, KernelParts


def blend_classifier(model: BlendClassifier) -> None:
    classifier_checks.scaled_columns(model, model.scaling_)
    n_labels, width = classifier_checks.labels(model), len(model.scaling_.factor)
    require((model.parts_ is None) == (n_labels == 0), "its parts do not match its labels")
    if model.parts_ is not None:
        atom, kernels, mixer = model.parts_
        _atom_part(atom, width, n_labels)
        _kernel_parts(kernels, width, n_labels)
        _mixer(mixer, 1 + len(kernels.models), n_labels)
    classifier_checks.predictions(model)


def _atom_part(part: AtomPart, width: int, n_labels: int) -> None:
    what = "the ATOM part's arrays"
    numbers(what, part.centers, len(part.centers), width)
    numbers(what, part.by_distance, len(part.centers), n_labels)
    numbers(what, part.by_column, width, n_labels)
    numbers(what, part.intercept, n_labels)


def _kernel_parts(parts: KernelParts, width: int, n_labels: int) -> None:
    what, soft_map = "the SoftMap's arrays", parts.soft_map
    classifier_checks.positions(what, soft_map.clustered, len(soft_map.concepts), width)
    numbers(what, soft_map.weights, width)
    what, landmarks = "the kernels' arrays", parts.landmarks.unpack()
    require(landmarks.shape[1:] == (width,), f"{what} have the wrong shape")
    for kernel in parts.models:
        numbers(what, kernel.coef, landmarks.shape[0], n_labels)
        numbers(what, kernel.intercept, n_labels)


def _mixer(mixer: Mixer, n_parts: int, n_labels: int) -> None:
    what = "the mixture's arrays"
    numbers(what, mixer.weights, n_parts)
    numbers(what, mixer.slope, n_labels)
    numbers(what, mixer.level, n_labels)
    if context := mixer.context:
        numbers(what, context.frequency, n_labels)
        numbers(what, context.coef, n_labels, n_labels)
        numbers(what, context.intercept, n_labels)

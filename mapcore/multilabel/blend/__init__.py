"""Blend: ATOM's features joined with the SoftMap. The method is ours."""

from mapcore.multilabel.blend.classifier import BlendClassifier, merge_copies

__all__ = ["BlendClassifier", "merge_copies"]

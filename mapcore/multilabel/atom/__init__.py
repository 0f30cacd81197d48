"""Guo, Chung and Li's ATOM."""

from mapcore.multilabel.atom.classifier import EMBEDDING_SPREAD, ATOMClassifier

__all__ = ["EMBEDDING_SPREAD", "ATOMClassifier"]

"""The methods that ATOM is compared with: the paper's four (section 4.4) and a random forest."""

from mapcore.multilabel.peers.br import BRClassifier
from mapcore.multilabel.peers.ecc import ECCClassifier
from mapcore.multilabel.peers.forest import ForestClassifier
from mapcore.multilabel.peers.lift import LIFTClassifier
from mapcore.multilabel.peers.mlknn import MLkNNClassifier

__all__ = ["BRClassifier", "ECCClassifier", "ForestClassifier", "LIFTClassifier", "MLkNNClassifier"]

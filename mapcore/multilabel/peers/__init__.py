"""The methods that ATOM is compared with: the paper's four (section 4.4) and a random forest.

`base` gives them ATOM's scaling and calibration, and `svm` is the learner inside BR, LIFT and ECC.
"""

from mapcore.multilabel.peers.br import BRClassifier
from mapcore.multilabel.peers.ecc import ECCClassifier
from mapcore.multilabel.peers.forest import ForestClassifier
from mapcore.multilabel.peers.lift import LIFTClassifier
from mapcore.multilabel.peers.mlknn import MLkNNClassifier

__all__ = ["BRClassifier", "ECCClassifier", "ForestClassifier", "LIFTClassifier", "MLkNNClassifier"]

"""Iris: our centres beside scikit-fuzzy's, and the two correlations of the paper's Figure 2."""

import numpy as np
import skfuzzy
from sklearn.datasets import load_iris

from mapcore import MembershipMap


def main() -> None:
    X, species = load_iris(return_X_y=True)
    model = MembershipMap().fit(X)
    theirs = [np.sort(skfuzzy.cmeans(x[None], 3, 2, 1e-8, 2000, seed=0)[0].ravel()) for x in X.T]
    centroids = np.array([X[species == k].mean(axis=0) for k in range(3)])
    distances = np.linalg.norm(X[:, None] - centroids, axis=2)
    own = distances[np.arange(len(X)), species]
    membership = own**-2 / (distances**-2).sum(axis=1)
    print(f"Largest gap to scikit-fuzzy: {np.abs(np.array(model.centers_) - theirs).max():.1e}")
    print(f"Typicality against distance: r = {np.corrcoef(model.typicality(X), own)[0, 1]:+.3f}")
    print(f"Purity against membership: r = {np.corrcoef(model.purity(X), membership)[0, 1]:+.3f}")
    print(f"Setosa with purity below 0.75: {(model.purity(X[species == 0]) < 0.75).sum()} of 50")


if __name__ == "__main__":
    main()

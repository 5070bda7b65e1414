"""Prints the independent figures that the statistics tests compare with: test/fixtures/reference-values.json."""

import json

import numpy as np
from scipy.stats import chi2_contingency, entropy
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score
from sklearn.svm import LinearSVC
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

random = np.random.default_rng(1)
points = random.normal(size=(40, 3))
points = (points / np.linalg.norm(points, axis=1, keepdims=True)).round(2)
labels = (points + random.normal(scale=0.5, size=points.shape)).argmax(axis=1)
predicted = points.argmax(axis=1)
svm = LinearSVC(C=0.5, intercept_scaling=0.1**0.5, tol=1e-9).fit(points, labels == 0)
logistic = LogisticRegression(C=2, fit_intercept=False, tol=1e-9).fit(points, labels)
before, after = np.array([30, 12, 0, 8]) + 0.5, np.array([10, 15, 9, 6]) + 0.5

values = {
    "synthetic": True,
    "points": points.tolist(),
    "labels": labels.tolist(),
    "predicted": predicted.tolist(),
    "accuracy": accuracy_score(labels, predicted),
    "macroF1": f1_score(labels, predicted, average="macro"),
    "f1": f1_score(labels, predicted, average=None).tolist(),
    "auc": roc_auc_score(labels == 0, points[:, 0] + np.arange(40) / 1e4),
    "svm": [*svm.coef_[0], svm.intercept_[0]],
    "logistic": logistic.coef_.T.ravel().tolist(),
    "wilson": proportion_confint(170, 200, method="wilson"),
    "newcombe": confint_proportions_2indep(450, 500, 160, 200, method="newcomb"),
    "g": chi2_contingency([[30, 70], [20, 180]], correction=False, lambda_="log-likelihood").statistic,
    "kl": entropy(after, before),
    "psi": entropy(after, before) + entropy(before, after),
}
print(json.dumps(values))

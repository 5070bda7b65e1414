"""Prints the independent figures that the audit tests compare with: test/fixtures/audit-reference-values.json."""

import json

import numpy as np
import statsmodels.api as sm
from scipy.stats import beta, norm
from sklearn.metrics import accuracy_score, f1_score

random = np.random.default_rng(2)
rows, guide_mean = 40, 0.7
probability = random.uniform(0.01, 0.05, rows).round(3)
guide = random.uniform(0.2, 1, rows).round(2)
labels = random.integers(3, size=rows)
predicted = np.where(random.random(rows) < guide, labels, (labels + 1) % 3)
weights = 1 / probability
fit = sm.WLS((labels == predicted) * 1.0, sm.add_constant(guide), weights=weights).fit()

values = {
    "synthetic": True,
    "probability": probability.tolist(),
    "guide": guide.tolist(),
    "guideMean": guide_mean,
    "labels": labels.tolist(),
    "predicted": predicted.tolist(),
    "accuracy": accuracy_score(labels, predicted, sample_weight=weights),
    "macroF1": f1_score(labels, predicted, average="macro", sample_weight=weights),
    "f1": f1_score(labels, predicted, average=None, sample_weight=weights).tolist(),
    "regression": fit.predict([[1, guide_mean]])[0],
    "normalBounds": [[chance, norm.isf(chance)] for chance in (0.4, 0.025, 1e-6)],
    "binomialTails": [
        [events, trials, rate, beta.sf(rate, events + 1, trials - events)]
        for events, trials, rate in [(0, 72, 0.05), (3, 200, 0.05), (12.4, 431.7, 0.05), (30, 400, 0.05), (400, 9000, 0.1)]
    ],
}
print(json.dumps(values))

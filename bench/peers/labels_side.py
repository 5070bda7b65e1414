"""labels_side.py agreement|suspects JOBS: what scikit-learn, krippendorff, crowd-kit and cleanlab make of each job."""

import json
import sys
import time
from itertools import combinations

import numpy as np


def agreement(job):
    import krippendorff
    import pandas as pd
    from crowdkit.aggregation import DawidSkene
    from sklearn.metrics import cohen_kappa_score

    votes, classes, ordered = job["votes"], job["classes"], job["ordered"]
    start = time.perf_counter()
    # Every pair of a text's labels, in order of labeller.
    pairs = [(a["label"], b["label"]) for own in votes for a, b in combinations(sorted(own, key=lambda vote: vote.get("annotator", "")), 2)]
    kappa = cohen_kappa_score(*zip(*pairs), labels=classes, weights="quadratic" if ordered else None)
    counts = np.array([[sum(vote["label"] == name for vote in own) for name in classes] for own in votes])
    alpha = krippendorff.alpha(value_counts=counts, level_of_measurement="ordinal" if ordered else "nominal")
    combined = None
    if "annotator" in votes[0][0]:
        table = pd.DataFrame([(at, vote["annotator"], vote["label"]) for at, own in enumerate(votes) for vote in own], columns=["task", "worker", "label"])
        combined = DawidSkene().fit_predict(table).sort_index().tolist()
    return {"kappa": kappa, "alpha": alpha, "combined": combined, "seconds": time.perf_counter() - start}


def suspects(job):
    from cleanlab.rank import get_label_quality_scores
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    start = time.perf_counter()
    labels = np.unique(job["labels"], return_inverse=True)[1]
    features = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit_transform(job["texts"])
    scores = cross_val_predict(LogisticRegression(C=10, max_iter=1000), features, labels, cv=5, method="predict_proba")
    orders = {
        method: np.argsort(get_label_quality_scores(labels, scores, method=method)).tolist()
        for method in ("self_confidence", "normalized_margin")
    }
    return {"orders": orders, "seconds": time.perf_counter() - start}


run = {"agreement": agreement, "suspects": suspects}[sys.argv[1]]
print(json.dumps([run(job) for job in json.load(open(sys.argv[2]))]))

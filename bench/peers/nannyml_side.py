"""NannyML's CBPE estimate of accuracy for a binary model.

JOBS.json holds {scores, labels, targets} for each model, where a score is the chance of class 1. It prints
one estimate for every list of scores in targets.
"""

import json
import os
import sys

os.environ["NML_DISABLE_USAGE_LOGGING"] = "1"

import nannyml
import pandas as pd


def frame(scores):
    return pd.DataFrame({"score": scores, "prediction": [int(score > 0.5) for score in scores]})


def run(job):
    estimator = nannyml.CBPE(
        y_pred_proba="score",
        y_pred="prediction",
        y_true="label",
        metrics=["accuracy"],
        problem_type="classification_binary",
        chunk_number=1,
    ).fit(frame(job["scores"]).assign(label=job["labels"]))
    results = (estimator.estimate(frame(scores)).filter(period="analysis").to_df() for scores in job["targets"])
    return [float(result["accuracy"]["value"].iloc[0]) for result in results]


with open(sys.argv[1]) as file:
    print(json.dumps([run(job) for job in json.load(file)]))

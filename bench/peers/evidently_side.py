"""Evidently's text drift test, with its defaults.

alarms JOBS.json   prints whether it sees drift in each {reference, current} pair of lists of texts
report OLD NEW OUT  writes its report, then fits scikit-learn on OLD and predicts NEW
"""

import json
import os
import sys

os.environ["DO_NOT_TRACK"] = "1"

import pandas as pd
from evidently import DataDefinition, Dataset, Report
from evidently.metrics import ValueDrift
from tfidf_model import tfidf_model


def drift_report(reference, current):
    definition = DataDefinition(text_columns=["text"])
    old, new = (
        Dataset.from_pandas(pd.DataFrame({"text": texts}), data_definition=definition)
        for texts in (reference, current)
    )
    return Report([ValueDrift(column="text")], include_tests=True).run(new, old)


def alarms(path):
    with open(path) as file:
        jobs = json.load(file)
    tests = (drift_report(job["reference"], job["current"]).dict()["tests"] for job in jobs)
    print(json.dumps([test[0]["status"] == "FAIL" for test in tests]))


def report(old_path, new_path, out):
    old, new = (pd.read_json(path, lines=True) for path in (old_path, new_path))
    drift_report(old.text, new.text).save_html(out)
    tfidf_model().fit(old.text, old.label).predict_proba(new.text)


{"alarms": alarms, "report": report}[sys.argv[1]](*sys.argv[2:])

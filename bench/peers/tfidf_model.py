"""A team's own model: TF-IDF with logistic regression.

As a script, JOBS.json holds {texts, labels, targets} for each model. It prints, for each, the classes
and their probabilities for every list of texts in targets.
"""

import json
import sys

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


def tfidf_model():
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    return make_pipeline(words, LogisticRegression(C=10, max_iter=300))


def run(job):
    model = tfidf_model().fit(job["texts"], job["labels"])
    scores = [model.predict_proba(texts).tolist() for texts in job["targets"]]
    return {"classes": model.classes_.tolist(), "scores": scores}


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        print(json.dumps([run(job) for job in json.load(file)]))

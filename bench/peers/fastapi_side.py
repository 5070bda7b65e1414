"""The usual Python route: a scikit-learn TF-IDF model behind FastAPI, with an access log. It stores nothing."""

import json
import os

from fastapi import FastAPI
from pydantic import BaseModel
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

with open(os.environ["HISTORY"]) as file:
    rows = [json.loads(line) for line in file]
model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(max_iter=300))
model.fit([row["text"] for row in rows], [row["label"] for row in rows])
app = FastAPI()


class Request(BaseModel):
    texts: list[str]


@app.get("/healthz")
async def healthz():
    return {"status": "ok"}


@app.post("/v1/tasks/task/classify")
async def classify(request: Request):
    return [dict(zip(model.classes_, scores)) for scores in model.predict_proba(request.texts).tolist()]

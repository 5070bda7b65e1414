"""Compares a checkpoint's scores as a task's live model with those of transformers.

After `npm run build`, with torch and transformers installed:

    python bench/peers/checkpoint_parity.py DATA_DIR CHECKPOINT

It also saves a BERT and a RoBERTa with random heads, so that each family's head is compared.
"""

import gzip
import json
import subprocess
import sys
import tempfile

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

OUR_SIDE = """
import { json } from 'node:stream/consumers';
import { openWorkspace } from './dist/index.js';
const { folder, model, from, texts } = await json(process.stdin);
const workspace = await openWorkspace(folder);
await workspace.init('t', { from, model, encoder: 'none' });
console.log(JSON.stringify((await workspace.classify('t', texts)).answers.map(({ scores }) => scores.positive)));
await workspace.close();
"""

data, trained = sys.argv[1:]
with gzip.open(f"{data}/domains/fdu_imdb.jsonl.gz", "rt") as file:
    long = [json.loads(line) for line in file]
with gzip.open(f"{data}/domains/fdu_mr.jsonl.gz", "rt") as file:
    short = [json.loads(line) for line in file]
texts = [row["text"] for row in short[:180] + long[:20]]
history = [{"text": row["text"], "label": row["label"]} for row in short[-40:]]

for name in [trained, "sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base"]:
    torch.manual_seed(1)
    model = AutoModelForSequenceClassification.from_pretrained(name, id2label={0: "negative", 1: "positive"}).eval()
    tokenizer = AutoTokenizer.from_pretrained(name)
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        model.save_pretrained(f"{folder}/model")
        tokenizer.save_pretrained(f"{folder}/model")
        job = {"folder": f"{folder}/workspace", "model": f"{folder}/model", "from": history, "texts": texts}
        printed = subprocess.check_output(["node", "--input-type=module", "-e", OUR_SIDE], input=json.dumps(job).encode())
        read = (tokenizer(text, truncation=True, max_length=512, return_tensors="pt") for text in texts)
        theirs = torch.stack([model(**tokens).logits.softmax(-1)[0, 1] for tokens in read])
    gap = (torch.tensor(json.loads(printed)) - theirs).abs().max()
    print(f"| {name} | largest difference {gap:.6f} | spread of scores {theirs.std():.4f} |")

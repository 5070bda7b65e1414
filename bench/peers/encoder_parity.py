"""Compares Stilltrue's tokens and int8 vectors with those of transformers in float32.

After `npm run build`, with torch and transformers installed:

    python bench/peers/encoder_parity.py DATA_DIR CHECKPOINT...

DATA_DIR holds text/multilingual/umsab_*.jsonl.gz. Prints one Markdown row for each checkpoint.
"""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

TOKENISED_PER_LANGUAGE = 500
ENCODED = 60

OUR_SIDE = """
import { json } from 'node:stream/consumers';
import { locateCheckpoint } from './dist/encoder/locate-checkpoint.js';
import { openEncoder } from './dist/encoder/open-encoder.js';
import { textPrefix } from './dist/encoder/text-prefix.js';
import { TokenReader } from './dist/encoder/token-reader.js';
import { readVocabulary } from './dist/encoder/vocabulary.js';

const { source, texts, encoded } = await json(process.stdin);
const checkpoint = await locateCheckpoint(source);
const encoder = await openEncoder(source);
const prefix = textPrefix(checkpoint);
const reader = new TokenReader(readVocabulary(checkpoint), { prefix, maxTokens: encoder.maxTokens });
const ids = texts.map((text) => reader.read(text));
const { values } = await encoder.encode(encoded);
console.log(JSON.stringify({ prefix, ids, layers: encoder.layers, vectors: [...values] }));
"""


def read_texts(data, language):
    with gzip.open(data / f"text/multilingual/umsab_{language}.jsonl.gz", "rt") as lines:
        return [json.loads(line)["text"] for line in lines][:TOKENISED_PER_LANGUAGE]


def run_ours(source, texts, encoded, runtime):
    finished = subprocess.run(
        ["node", "--input-type=module", "--eval", OUR_SIDE],
        input=json.dumps({"source": source, "texts": texts, "encoded": encoded}).encode(),
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        env={**os.environ, "STILLTRUE_RUNTIME": runtime},
        check=True,
    )
    return json.loads(finished.stdout)


@torch.no_grad()
def pooled(model, ids, layers):
    states = model(torch.tensor([ids]), output_hidden_states=True).hidden_states
    return torch.cat([states[layer][0].mean(0) for layer in layers])


def compare(data, source):
    tokenizer = AutoTokenizer.from_pretrained(source)
    model = AutoModel.from_pretrained(source).eval()
    multilingual = len(tokenizer) > 100_000
    languages = ["en", "es", "pt", "fr", "ar", "hi"]
    texts = [text for language in languages for text in read_texts(data, language)]
    encoded = texts[:: len(texts) // ENCODED] if multilingual else texts[:ENCODED]

    native, wasm = (run_ours(source, texts, encoded, runtime) for runtime in ["native", "wasm"])

    def tokenise(some):
        return tokenizer([native["prefix"] + text for text in some], split_special_tokens=True)["input_ids"]

    same = sum(ours == theirs for ours, theirs in zip(native["ids"], tokenise(texts)))
    expected = torch.stack([pooled(model, ids, native["layers"]) for ids in tokenise(encoded)])
    # Vectors share a large mean, which would hide any error in what tells texts apart.
    centre = expected.mean(0)
    cells = [Path(source).name, f"{same:,} of {len(texts):,}"]
    for ours in [native, wasm]:
        vectors = torch.tensor(ours["vectors"]).view_as(expected)
        cosines = torch.cosine_similarity(vectors - centre, expected - centre)
        cells.append(f"{cosines.mean():.3f} / {cosines.min():.3f}")
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    for checkpoint in sys.argv[2:]:
        compare(Path(sys.argv[1]), checkpoint)

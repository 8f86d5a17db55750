"""Whether a large store's candidate lanes find what scoring every passage finds: all of LoCoMo in one store.

uv run scripts/bench_lanes.py locomo10.zip
"""

import sys
import tempfile
from pathlib import Path
from statistics import fmean

import locomo
from in_process import loaded

from engine.recall import candidates

conversations = locomo.read_conversations(Path(sys.argv[1]))
with tempfile.TemporaryDirectory() as folder, loaded(Path(folder), conversations) as store:
    for name, most in (("through the lanes", candidates.SCORE_ALL), ("every passage scored", len(store.labels) * 2)):
        candidates.SCORE_ALL = most
        shares = []
        for conversation in conversations:
            for question in conversation.questions[::3]:
                hits = {
                    store.labels[hit["id"]] for hit in store.call("recall", query=question.text, limit=20)["memories"]
                }
                shares.append(fmean((conversation.name, label) in hits for label in question.evidence))
        print(f"{name}: recall@20 {fmean(shares):.3f} on {len(shares)} questions")

"""Time an `encoder` model beside the transformers pipeline with the encoder that it was made from."""

import argparse
import sys
import tempfile
from pathlib import Path

from timing import PROFILER, timed

# The head is untrained, which changes no timing.
PIPELINE = """
import sys, time, pandas as pd, transformers
texts = sorted(pd.read_csv(sys.argv[2], keep_default_na=False)["text"], key=len)
classify = transformers.pipeline("text-classification", sys.argv[1], device="cpu", top_k=None)
start = time.perf_counter()
classify(texts, batch_size=int(sys.argv[3]), truncation=True, max_length=128)
print(f"  of which predicting: {time.perf_counter() - start:.2f} s", file=sys.stderr)
"""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", type=Path)
parser.add_argument("encoder", help="Its Hugging Face name.")
parser.add_argument("posts", type=Path, help="A CSV with a column of text.")
parser.add_argument(
    "--batch", nargs="+", default=["32"], help="The pipeline's batch sizes. Its texts are sorted by length."
)
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    ours = timed(*PROFILER, "run", "-i", arguments.posts, "--model", arguments.model, "-o", folder)
print(f"profiler: {ours}")
for batch in arguments.batch:
    theirs = timed(
        sys.executable, "-c", PIPELINE, arguments.encoder, arguments.posts, batch, TRANSFORMERS_VERBOSITY="error"
    )
    print(f"pipeline, batches of {batch}: {theirs}; {theirs.seconds / ours.seconds:.1f} times ours")

"""An experiment: does a cross-encoder, which reads two traces together, reorder the ranker's top ten better?

It trains on half of the groups and is measured on the rest. It writes no model that Oopsdesk can use.
"""

import argparse
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from encoder_combination import RANKER_ALONE, Ranking, fit_combination, ranking_of
from encoder_data import Batch, Trace, dealt, fold_of, read_traces
from encoder_model import Encoder, train

TOP = 10
# The head reads a vector of length 1, which is too short to give a confident answer unscaled.
SCALE = 20


def paired(one: Trace, other: Trace) -> str:
    return f"{one.text} [SEP] {other.text}"


def scores_of(encoder: Encoder, pairs: list[str]) -> Tensor:
    scores: Tensor = encoder.masked_head(encoder.embed(pairs))[:, 0]
    return scores


def pair_loss(encoder: Encoder, batch: Batch) -> Tensor:
    same = torch.tensor([float(label == "same") for _, label in batch])
    return functional.binary_cross_entropy_with_logits(SCALE * scores_of(encoder, [pair for pair, _ in batch]), same)


def pair_batches(traces: list[Trace], random: Random) -> list[Batch]:
    """For each bug, one duplicate and one look-alike from the ranker's list."""
    by_id, items = {trace.id: trace for trace in traces}, []
    for trace in traces:
        listed = [by_id[other] for ranking in trace.rankings.values() for other, _ in ranking[:TOP] if other in by_id]
        same = [other for other in listed if other.group == trace.group]
        different = [other for other in listed if other.group != trace.group]
        if same and different:
            pairs = ((same, "same"), (different, "different"))
            items.append([(paired(trace, random.choice(others)), label) for others, label in pairs])
    return [batch[start : start + 24] for batch in dealt(items, random) for start in range(0, len(batch), 24)]


@torch.no_grad()
def judge(encoder: Encoder, queries: list[Trace], labelled: list[Trace]) -> list[Ranking]:
    """Only lists that hold a duplicate, since no new order helps the others."""
    by_id, rankings = {trace.id: trace for trace in labelled}, []
    for trace in tqdm(queries, "judging"):
        top = [(by_id[other], probability) for other, probability in trace.rankings["undated"][:TOP]]
        if any(other.group == trace.group for other, _ in top):
            scores = scores_of(encoder, [paired(trace, other) for other, _ in top])
            rankings.append(ranking_of(trace, "undated", top, scores * SCALE / 10))
    return rankings


def main(export: Path, trained_on: Path, checkpoint: Path, base: str, epochs: int) -> None:
    torch.manual_seed(1)
    encoder = Encoder(base, 128)
    encoder.learn_words([trace.text for trace in read_traces(trained_on)])
    encoder.load_state_dict(torch.load(checkpoint, map_location="cpu")["encoder"])
    labelled, random = [trace for trace in read_traces(export) if trace.group is not None], Random(1)
    seen, unseen = ([trace for trace in labelled if fold_of(trace, 2) == fold] for fold in (1, 0))
    batches = [batch for _ in range(epochs) for batch in pair_batches(seen, random)]
    train(encoder, batches, pair_loss, 5e-5, checkpoint.with_name(f"cross-{epochs}.pt"))
    rankings = judge(encoder, unseen, labelled)
    mixes = {"ranker": RANKER_ALONE, "cross-encoder": torch.tensor([0.0, 0, 1, 0]), "both": fit_combination(rankings)}
    for name, weights in mixes.items():
        right = sum(bool(ranking.same[(ranking.terms @ weights).argmax()]) for ranking in rankings)
        print(f"{name:14} puts a duplicate first for {right} of {len(rankings)} bugs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path, help="the export that encoder.py was trained on")
    parser.add_argument("checkpoint", type=Path, help="its checkpoints/halves-*.pt, which has seen no labels")
    parser.add_argument("--combine-on", type=Path, help="a newer export to take the rankings from")
    parser.add_argument("--base", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--epochs", type=int, default=2)
    given = parser.parse_args()
    main(given.combine_on or given.traces, given.traces, given.checkpoint, given.base, given.epochs)

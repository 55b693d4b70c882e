"""Reads the file that `oopsdesk export-traces` writes, and deals it into batches."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

# Each text with its label: texts that share a label are pulled together, the rest pushed apart.
Batch = list[tuple[str, str]]

BATCH_BUGS = 48
HARD_PLACES = 10
# A few large groups hold most pairs, and would otherwise be all that the encoder learns.
ANCHORS_PER_GROUP = 6


@dataclass
class Trace:
    id: str
    text: str
    filter: str
    group: str | None
    different: list[str]
    rankings: dict[str, list[tuple[str, float]]]


def read_traces(path: Path) -> list[Trace]:
    traces = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                traces.append(Trace(**json.loads(line)))
        except (ValueError, TypeError) as error:
            raise SystemExit(f"{path}:{number}: not a line from `oopsdesk export-traces`: {error}") from error
    if len({trace.filter for trace in traces}) != 1:
        raise SystemExit(f"{path} must hold traces, all exported with one --filter.")
    return traces


def fold_of(trace: Trace, folds: int) -> int:
    return hashlib.sha256(str(trace.group).encode()).digest()[1] % folds


def duplicate_groups(traces: list[Trace]) -> list[list[Trace]]:
    groups = defaultdict(list)
    for trace in traces:
        if trace.group is not None:
            groups[trace.group].append(trace)
    return [members for members in groups.values() if len(members) > 1]


def dealt(items: list[Batch], random: Random) -> list[Batch]:
    random.shuffle(items)
    starts = range(0, len(items), BATCH_BUGS)
    return [[row for item in items[start : start + BATCH_BUGS] for row in item] for start in starts]


def whole_batches(traces: list[Trace], random: Random) -> list[Batch]:
    return dealt([[(trace.text, trace.id)] for trace in traces], random)


def half_batches(traces: list[Trace], random: Random) -> list[Batch]:
    """Needs no labels. A report's halves share few words, so matching them teaches which code belongs together."""

    def halves(trace: Trace) -> Batch:
        words = trace.text.split()
        cut = max(1, round(len(words) * random.uniform(0.3, 0.7)))
        return [(" ".join(half), trace.id) for half in (words[:cut], words[cut:] or words)]

    return dealt([halves(trace) for trace in traces], random)


def duplicate_batches(traces: list[Trace], random: Random) -> list[Batch]:
    """A bug, a duplicate of it, and a hard negative: a bug that a person told apart, or that fooled the ranker."""
    by_id = {trace.id: trace for trace in traces if trace.group is not None}

    def negatives(anchor: Trace, ids: list[str]) -> list[Trace]:
        return [by_id[other] for other in ids if other in by_id and by_id[other].group != anchor.group]

    def thinned(text: str) -> str:
        return " ".join(word for word in text.split() if random.random() > 0.1) or text

    items = []
    for members in duplicate_groups(traces):
        for anchor in random.sample(members, min(len(members), ANCHORS_PER_GROUP)):
            lookalikes = [other for other, _ in anchor.rankings.get("undated", [])[:HARD_PLACES]]
            hard = negatives(anchor, anchor.different * HARD_PLACES + lookalikes)
            chosen = [anchor, random.choice([member for member in members if member is not anchor])]
            chosen += random.sample(hard, min(1, len(hard)))
            items.append([(thinned(trace.text), str(trace.group)) for trace in chosen])
    return dealt(items, random)

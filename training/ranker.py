"""Fits the duplicate ranker's trees to the pairs that ranker.ts exports. Run it through that script."""

import argparse
import hashlib
import json
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize  # type: ignore[import-untyped]  # SciPy ships no stubs.

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

FOLDS = 5
TREES = 300
PARAMETERS: dict[str, Any] = {
    "objective": "binary",
    "learning_rate": 0.05,
    "num_leaves": 20,
    "max_depth": 5,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "max_bin": 63,
    "num_threads": 1,
    "seed": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
HARD_PLACES = 10
EASY_SHARE = 0.1
DUPLICATE_WEIGHT = 4
PRECISION = 0.8
BANDS = (0, 0.1, 0.25, 0.5, 0.75, 0.9, 1)


@dataclass
class Pairs:
    """One row for each arriving bug and each earlier bug on its shortlist."""

    names: list[str]
    modes: list[str]
    features: NDArray[np.float32]
    query: Integers
    same: Flags
    # The rest have one entry for each query.
    mode: Integers
    fold: Integers
    earlier_duplicates: Integers


@dataclass
class Calibration:
    """Turns the trees' sum into true log-odds, which the weighting of rows has shifted."""

    slope: float
    offset: float


def fold_of(group: str) -> int:
    return hashlib.sha256(group.encode()).digest()[0] % FOLDS


def load(folder: Path) -> Pairs:
    exported = json.loads((folder / "replays.json").read_text())
    query: list[int] = []
    same: list[bool] = []
    per_query: list[tuple[int, int, int]] = []
    modes = list(dict.fromkeys(replay["mode"] for replay in exported["replays"]))
    for replay in exported["replays"]:
        mode = modes.index(replay["mode"])
        groups = [arrival["group"] for arrival in replay["queries"]]
        for place, arrival in enumerate(replay["queries"]):
            group = arrival["group"]
            query += [len(per_query)] * len(arrival["candidates"])
            same += [groups[candidate] == group for candidate in arrival["candidates"]]
            per_query.append((mode, fold_of(group), groups[:place].count(group)))
    features = np.fromfile(folder / "features.f32", dtype=np.float32).reshape(len(query), -1)
    return Pairs(exported["features"], modes, features, np.array(query), np.array(same), *np.array(per_query).T)


def weights_of(pairs: Pairs) -> Floats:
    """Keeps all duplicates and look-alikes, and a sample of the easy rest that is weighted to stand for them all."""
    places = [pairs.features[:, pairs.names.index(name)] for name in ("blend.rank", "blend.timed.rank")]
    hard = np.minimum(*places) < HARD_PLACES
    sampled = np.random.default_rng(1).random(len(hard)) < EASY_SHARE
    # Each bug's duplicates share one weight: a few large groups hold most pairs, and would be all that the trees learn.
    damped = DUPLICATE_WEIGHT / np.maximum(pairs.earlier_duplicates[pairs.query], 1)
    return np.where(pairs.same, damped, np.where(hard, 1, sampled / EASY_SHARE))


def fit(pairs: Pairs, chosen: Flags) -> lightgbm.Booster:
    weights = weights_of(pairs)
    rows = chosen & (weights > 0)
    return lightgbm.train(
        PARAMETERS, lightgbm.Dataset(pairs.features[rows], pairs.same[rows], weight=weights[rows]), TREES
    )


def cross_validate(pairs: Pairs) -> tuple[Floats, list[lightgbm.Booster]]:
    """Log-odds for every pair from trees that never saw the arriving bug's group, and each fold's trees."""
    scores = np.zeros(len(pairs.same))
    boosters = []
    for fold in range(FOLDS):
        print(f"Fold {fold + 1} of {FOLDS}", file=sys.stderr)
        held_out = pairs.fold[pairs.query] == fold
        boosters.append(fit(pairs, ~held_out))
        scores[held_out] = boosters[-1].predict(pairs.features[held_out], raw_score=True, num_threads=1)
    return scores, boosters


def places_of(pairs: Pairs, scores: Floats) -> Integers:
    """Each pair's place among its query's, from 0."""
    places = np.empty(len(scores), dtype=np.int64)
    places[np.lexsort((-scores, pairs.query))] = np.arange(len(scores)) - np.searchsorted(pairs.query, pairs.query)
    return places


def calibrate(pairs: Pairs, scores: Floats) -> Calibration:
    """Platt scaling on the held-out score of each bug's best candidate, which is the one that people act on."""
    seen = places_of(pairs, scores) == 0

    def log_loss(line: Floats) -> float:
        log_odds = line[0] * scores[seen] + line[1]
        return float(np.mean(np.logaddexp(0, log_odds) - pairs.same[seen] * log_odds))

    slope, offset = minimize(log_loss, np.array([1.0, 0.0])).x
    return Calibration(float(slope), float(offset))


def report(pairs: Pairs, scores: Floats) -> None:
    places = places_of(pairs, scores)
    for mode, name in enumerate(pairs.modes):
        rows = pairs.mode[pairs.query] == mode
        wanted = np.sum((pairs.mode == mode) & (pairs.earlier_duplicates > 0))
        recall = {k: len(set(pairs.query[rows & pairs.same & (places < k)])) / wanted for k in (1, 10, len(places))}
        best = rows & (places == 0)
        right = np.cumsum(pairs.same[best][np.argsort(-scores[best])])
        precise = right[right >= PRECISION * np.arange(1, len(right) + 1)].max(initial=0) / wanted
        print(
            f"{name:6} {wanted} bugs  recall@1 {recall[1]:.3f}  recall@10 {recall[10]:.3f}  "
            f"shortlisted {recall[len(places)]:.3f}  recall at precision {PRECISION} {precise:.3f}",
        )
        predicted = 1 / (1 + np.exp(-scores))
        for low, high in pairwise(BANDS):
            band = best & (predicted >= low) & (predicted < high)
            if band.any():
                print(
                    f"    best candidate {low:.2f}-{high:.2f}: {band.sum():4} bugs, "
                    f"predicted {predicted[band].mean():.2f}, observed {pairs.same[band].mean():.2f}"
                )


def compact(node: dict[str, Any], scale: float) -> object:
    """A tree in the form that lib/similarity/trees.ts reads."""
    if "leaf_value" in node:
        return round(node["leaf_value"] * scale, 4)
    threshold = float(f"{min(node['threshold'], 1e30):.5g}")
    # Where training saw no missing value, LightGBM reads one as zero.
    missing_is_high = not node["default_left"] if node["missing_type"] == "NaN" else threshold < 0
    children = [compact(node["left_child"], scale), compact(node["right_child"], scale)]
    return [node["split_feature"], threshold, int(missing_is_high), *children]


def model_of(booster: lightgbm.Booster, names: list[str], calibration: Calibration) -> dict[str, object]:
    trees = [compact(tree["tree_structure"], calibration.slope) for tree in booster.dump_model()["tree_info"]]
    trees.append(round(calibration.offset, 4))
    version = hashlib.sha256(json.dumps(trees).encode()).hexdigest()[:12]
    return {"version": version, "features": names, "trees": trees}


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what ranker.ts exported")
    parser.add_argument("model", type=Path, help="where to write the model")
    parser.add_argument("--held-out", type=Path, help="also write each fold's model here, to fit a later stage on")
    arguments = parser.parse_args()
    pairs = load(arguments.folder)
    scores, boosters = cross_validate(pairs)
    calibration = calibrate(pairs, scores)
    report(pairs, calibration.slope * scores + calibration.offset)
    final = fit(pairs, np.ones(len(pairs.same), dtype=bool))
    write_json(arguments.model, model_of(final, pairs.names, calibration))
    if arguments.held_out:
        write_json(arguments.held_out, [model_of(booster, pairs.names, calibration) for booster in boosters])


if __name__ == "__main__":
    main()

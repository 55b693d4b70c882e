"""Fits one pairing's trees to the pairs that ranker.ts exports. Run it through that script."""

import argparse
import hashlib
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize  # type: ignore[import-untyped]  # SciPy ships no stubs.
from scipy.special import expit  # type: ignore[import-untyped]

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

FOLDS = 3
PARAMETERS: dict[str, Any] = {
    "learning_rate": 0.08,
    "num_leaves": 16,
    "max_depth": 5,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.2,
    "lambda_l2": 20,
    "max_bin": 63,
    "num_threads": 1,
    "seed": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
START = -4.0
OWN_WEIGHT = 0.02
PRECISIONS = (0.8, 0.9)
BANDS = (0, 0.1, 0.25, 0.5, 0.75, 0.9, 1)
LIKENESS = (".cosine", "Covered", ".rarest", ".mass", ".lead", "blend", "blend.timed", "mass", "alignment", "trouble")


@dataclass
class Recipe:
    trees: int
    # How much it counts that the best candidate is right, beside each pair's being right.
    contest: float
    # Being more alike never lowers a score, which steadies trees that have few examples.
    monotone: bool
    parameters: dict[str, Any]


RECIPES = {
    "crashes": Recipe(360, 1, False, {"learning_rate": 0.07}),
    "proseAndCrash": Recipe(240, 1, True, {"learning_rate": 0.1}),
    "prose": Recipe(200, 0, True, {"max_depth": 2, "lambda_l2": 5}),
}


@dataclass
class Pairs:
    """One row for each arriving item and each kept candidate, in order of arrival."""

    pairing: str
    names: list[str]
    modes: list[str]
    features: NDArray[np.float32]
    query: Integers
    same: Flags
    # Both are by one author: good to learn from, but too easy to score.
    own: Flags
    # How many candidates the row stands for.
    weight: Floats
    # The rest have one entry for each query.
    mode: Integers
    fold: Integers
    wanted: Integers

    def only(self, rows: Flags) -> "Pairs":
        return replace(
            self, **{name: getattr(self, name)[rows] for name in ("features", "query", "same", "own", "weight")}
        )


@dataclass
class Calibration:
    """Turns the trees' sum into true log-odds, which the weighting of rows has shifted."""

    slope: float
    offset: float


def fold_of(group: str) -> int:
    return hashlib.sha256(group.encode()).digest()[0] % FOLDS


def load(folder: Path) -> Pairs:
    exported = json.loads((folder / "queries.json").read_text())
    queries = exported["queries"]
    modes = list(dict.fromkeys(query["mode"] for query in queries))
    query, same, own, weight = np.array(
        [(at, *pair[1:]) for at, each in enumerate(queries) for pair in each["pairs"]]
    ).T
    per_query = np.array([(modes.index(each["mode"]), fold_of(each["group"]), each["wanted"]) for each in queries]).T
    features = np.fromfile(folder / "features.f32", dtype=np.float32).reshape(len(query), -1)
    rows = (query.astype(np.int64), same > 0, own > 0, weight)
    return Pairs(exported["pairing"], exported["features"], modes, features, *rows, *per_query)


def objective_of(pairs: Pairs, contest: float) -> Callable[[Floats, object], tuple[Floats, Floats]]:
    """Log loss for each pair, plus that of a softmax over a query's candidates and "none of these"."""
    _, starts, query = np.unique(pairs.query, return_index=True, return_inverse=True)
    same = pairs.same.astype(float)
    # A query's right answers share one weight: a few large groups hold most pairs, and would be all that is learnt.
    shares = 2 / np.maximum(np.add.reduceat(same, starts), 1)[query]
    weight = np.where(pairs.same, shares * np.where(pairs.own, OWN_WEIGHT, 1), pairs.weight)

    def objective(sums: Floats, _: object) -> tuple[Floats, Floats]:
        odds = np.exp(np.minimum(sums + START, 30))
        alone = odds / (1 + odds)
        mass = odds * pairs.weight
        among_all = mass / (1 + np.add.reduceat(mass, starts))[query]
        among_right = same * mass / (1e-30 + np.add.reduceat(same * mass, starts))[query]
        slope = weight * (alone - same) + contest * (among_all - among_right)
        return slope, weight * alone * (1 - alone) + contest * among_all * (1 - among_all)

    return objective


def fit(pairs: Pairs, recipe: Recipe) -> lightgbm.Booster:
    rising = [int(recipe.monotone and name.endswith(LIKENESS)) for name in pairs.names]
    parameters = PARAMETERS | recipe.parameters | {"objective": objective_of(pairs, recipe.contest)}
    if recipe.monotone:
        parameters["monotone_constraints"] = rising
    data = lightgbm.Dataset(pairs.features, pairs.same, params={"bin_construct_sample_cnt": 30_000})
    return lightgbm.train(parameters, data, recipe.trees)


def cross_validate(pairs: Pairs, recipe: Recipe) -> tuple[Floats, list[lightgbm.Booster]]:
    """A score for every pair from trees that never saw the arriving item's group, and each fold's trees."""
    scores = np.zeros(len(pairs.same))
    boosters = []
    for fold in range(FOLDS):
        print(f"Fold {fold + 1} of {FOLDS}", file=sys.stderr)
        held_out = pairs.fold[pairs.query] == fold
        boosters.append(fit(pairs.only(~held_out), recipe))
        scores[held_out] = boosters[-1].predict(pairs.features[held_out], raw_score=True, num_threads=1)
    return scores, boosters


def places_of(pairs: Pairs, scores: Floats) -> Integers:
    """Each pair's place among its query's, from 0."""
    places = np.empty(len(scores), dtype=np.int64)
    places[np.lexsort((-scores, pairs.query))] = np.arange(len(scores)) - np.searchsorted(pairs.query, pairs.query)
    return places


def calibrate(pairs: Pairs, scores: Floats) -> Calibration:
    """Platt scaling on the held-out score of each query's best candidate, which is the one that people act on."""
    seen = places_of(pairs, scores) == 0

    def log_loss(line: Floats) -> float:
        log_odds = line[0] * scores[seen] + line[1]
        return float(np.mean(np.logaddexp(0, log_odds) - pairs.same[seen] * log_odds))

    slope, offset = minimize(log_loss, np.array([1.0, START])).x
    return Calibration(float(slope), float(offset))


def report(pairs: Pairs, log_odds: Floats) -> None:
    places = places_of(pairs, log_odds)
    for mode, name in enumerate(pairs.modes):
        rows = pairs.mode[pairs.query] == mode
        wanted = np.sum((pairs.mode == mode) & (pairs.wanted > 0))
        best = rows & (places == 0)
        if wanted < 10:
            print(f"{name:32} {np.sum(log_odds[best] > 0)} of {best.sum()} have a candidate over 50%")
            continue
        recall = [len(set(pairs.query[rows & pairs.same & (places < k)])) / wanted for k in (1, 10, len(places))]
        right = np.cumsum(pairs.same[best][np.argsort(-log_odds[best])])
        precise = [right[right >= share * np.arange(1, len(right) + 1)].max(initial=0) / wanted for share in PRECISIONS]
        print(
            f"{name:32} {wanted:4} cases  recall@1 {recall[0]:.3f}  @10 {recall[1]:.3f}  shortlisted {recall[2]:.3f}  "
            f"at precision 0.8 {precise[0]:.3f}  0.9 {precise[1]:.3f}",
        )
    predicted = expit(log_odds)
    for low, high in pairwise(BANDS):
        band = (places == 0) & (predicted >= low) & (predicted < high)
        if band.any():
            print(
                f"    best candidate {low:.2f}-{high:.2f}: {band.sum():5} cases, "
                f"predicted {predicted[band].mean():.2f}, observed {pairs.same[band].mean():.2f}"
            )


def compact(node: dict[str, Any], scale: float) -> object:
    """A tree in the form that lib/suggestions/trees.ts reads."""
    if "leaf_value" in node:
        return round(node["leaf_value"] * scale, 4)
    threshold = float(f"{min(node['threshold'], 1e30):.5g}")
    # Where training saw no missing value, LightGBM reads one as zero.
    missing_is_high = not node["default_left"] if node["missing_type"] == "NaN" else threshold < 0
    children = [compact(node["left_child"], scale), compact(node["right_child"], scale)]
    return [node["split_feature"], threshold, int(missing_is_high), *children]


def model_of(booster: lightgbm.Booster, names: list[str], calibration: Calibration) -> dict[str, object]:
    trees = [compact(tree["tree_structure"], calibration.slope) for tree in booster.dump_model()["tree_info"]]
    return {"features": names, "trees": [*trees, round(calibration.offset, 4)]}


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, separators=(",", ":")) + "\n")


def replace_pairing(path: Path, pairing: str, model: object) -> None:
    kept = json.loads(path.read_text()) | {pairing: model}
    pairings = {name: kept[name] for name in RECIPES if name in kept}
    write_json(path, {"version": hashlib.sha256(json.dumps(pairings).encode()).hexdigest()[:12], **pairings})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what ranker.ts exported for one pairing")
    parser.add_argument("model", type=Path, help="the model whose trees for that pairing are replaced")
    parser.add_argument("--held-out", type=Path, help="also write each fold's model here, to fit a later stage on")
    arguments = parser.parse_args()
    pairs = load(arguments.folder)
    recipe = RECIPES[pairs.pairing]
    scores, boosters = cross_validate(pairs, recipe)
    scored, scores = pairs.only(~pairs.own), scores[~pairs.own]
    calibration = calibrate(scored, scores)
    report(scored, calibration.slope * scores + calibration.offset)
    replace_pairing(arguments.model, pairs.pairing, model_of(fit(pairs, recipe), pairs.names, calibration))
    if arguments.held_out:
        write_json(arguments.held_out, [model_of(booster, pairs.names, calibration) for booster in boosters])


if __name__ == "__main__":
    main()

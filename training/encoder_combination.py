"""Fits how far the encoder should move the ranker's probability, and reports what that gains."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from encoder_data import Trace

# The same terms as in lib/encoder/combination.ts.
TERMS = ["bias", "ranker", "similarity", "shortfall"]
RANKER_ALONE = torch.tensor([0.0, 1.0, 0.0, 0.0])
LEAST_PROBABILITY = 1e-6
PULL_TO_PRIOR = 0.5


@dataclass
class Ranking:
    """One bug's candidates: a row of `TERMS` for each, and whether it is a duplicate."""

    mode: str
    terms: Tensor
    same: Tensor


def ranking_of(trace: Trace, mode: str, candidates: list[tuple[Trace, float]], similarity: Tensor) -> Ranking:
    log_odds = torch.tensor([float(probability) for _, probability in candidates]).logit(LEAST_PROBABILITY)
    terms = torch.stack([torch.ones(len(candidates)), log_odds, similarity, similarity.max() - similarity], 1)
    return Ranking(mode, terms, torch.tensor([other.group == trace.group for other, _ in candidates]))


def rankings_of(traces: list[Trace], similarities: Callable[[Trace], Tensor]) -> list[Ranking]:
    """`similarities` compares one trace with all of `traces`."""
    place = {trace.id: at for at, trace in enumerate(traces)}
    rankings = []
    for trace in traces:
        row = similarities(trace)
        for mode, listed in trace.rankings.items():
            known = [(place[other], probability) for other, probability in listed if other in place]
            if known:
                candidates = [(traces[at], probability) for at, probability in known]
                rankings.append(ranking_of(trace, mode, candidates, row[[at for at, _ in known]]))
    return rankings


def regress(terms: Tensor, same: Tensor, emphasis: Tensor | None, prior: Tensor) -> Tensor:
    """A logistic regression that stays near `prior` where there is little data."""
    weights = prior.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        misfit = functional.binary_cross_entropy_with_logits(terms @ weights, same.float(), emphasis, reduction="sum")
        total = misfit + PULL_TO_PRIOR * (weights - prior).square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)
    return weights.detach()


def fit_combination(rankings: list[Ranking]) -> Tensor:
    """As in the ranker, a large group's pairs count for less, and each bug's best candidate sets the calibration."""
    terms, same = torch.cat([one.terms for one in rankings]), torch.cat([one.same for one in rankings])
    emphasis = torch.cat([torch.where(one.same, one.same.sum().rsqrt(), 1) for one in rankings])
    weights = regress(terms, same, emphasis, RANKER_ALONE)
    best = [(one.terms @ weights).max(0) for one in rankings]
    line = torch.tensor([[1, float(score)] for score, _ in best])
    right = torch.stack([one.same[place] for one, (_, place) in zip(rankings, best, strict=True)])
    offset, slope = regress(line, right, None, torch.tensor([0.0, 1.0]))
    return slope * weights + offset * torch.eye(len(TERMS))[TERMS.index("bias")]


def report_gain(traces: list[Trace], rankings: list[Ranking], weights: Tensor) -> None:
    for mode in sorted({ranking.mode for ranking in rankings}):
        replayed = [trace.group for trace in traces if mode in trace.rankings]
        wanted = max(1, len(replayed) - len(set(replayed)))
        for name, using in (("ranker", RANKER_ALONE), ("combined", weights)):
            ordered = [one.same[(one.terms @ using).argsort(descending=True)] for one in rankings if one.mode == mode]
            recall = (f"recall@{k} {sum(bool(same[:k].any()) for same in ordered) / wanted:.3f}" for k in (1, 10))
            print(f"{mode:8} {name:9}", *recall, f"of {wanted} bugs", sep="  ")


def report_alone(traces: list[Trace], similarities: Callable[[Trace], Tensor]) -> None:
    """The encoder by itself, in the order of the export's undated replay."""
    order = sorted(range(len(traces)), key=lambda at: hashlib.sha256(traces[at].id.encode()).digest())
    seen, places = set(), []
    for count, at in enumerate(order):
        if traces[at].group in seen:
            nearest = similarities(traces[at])[order[:count]].argsort(descending=True).tolist()
            places.append(next(n for n, other in enumerate(nearest) if traces[order[other]].group == traces[at].group))
        seen.add(traces[at].group)
    recall = (f"recall@{k} {sum(place < k for place in places) / len(places):.3f}" for k in (1, 10))
    print(f"{'undated':8} {'encoder':9}", *recall, f"of {len(places)} bugs", sep="  ")

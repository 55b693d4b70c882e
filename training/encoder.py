"""Fine-tunes a BERT-like model to recognise duplicate crashes, and writes it as a quantised ONNX folder.

Run it again with the same arguments to go on after an interruption. See training/README.md.
"""

import argparse
import copy
import hashlib
import json
from pathlib import Path
from random import Random

import torch
from torch import Tensor

import encoder_data as data
from encoder_combination import TERMS, fit_combination, rankings_of, report_alone, report_gain
from encoder_data import Trace
from encoder_model import Encoder, contrastive_loss, masked_loss, save_whole, train
from encoder_onnx import write_folder

LEAST_GROUPS_PER_FOLD = 5


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    option = parser.add_argument
    option("traces", type=Path, help="the output of `oopsdesk export-traces`")
    option("folder", type=Path, help="where the model goes")
    option("--base", default="sentence-transformers/all-MiniLM-L6-v2", help="a Hugging Face name or a folder")
    option("--masked-epochs", type=int, default=0, help="of masked-language pre-training on all traces")
    option("--half-epochs", type=int, default=3, help="of matching each trace's halves, which needs no labels")
    option("--epochs", type=int, default=2, help="on the labelled duplicates")
    option("--folds", type=int, default=2, help="models trained on part of the groups, to fit the combination")
    option("--rate", type=float, default=1e-4, help="the learning rate")
    option("--max-tokens", type=int, default=64, help="longer traces are cut")
    option("--keep-vocabulary", action="store_true", help="add no tokens for the kernel's words")
    option("--combine-on", type=Path, help="a newer export to fit the combination on, as after an upgrade")
    option("--evaluate", action="store_true", help="stop after the folds' figures, and write no model")
    option("--seed", type=int, default=1, help="for the batches and the new weights")
    arguments = parser.parse_args()
    if arguments.folds < 2:
        parser.error("--folds must be 2 or more")
    return arguments


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def load_base(arguments: argparse.Namespace, traces: list[Trace]) -> Encoder:
    torch.manual_seed(arguments.seed)
    try:
        encoder = Encoder(arguments.base, arguments.max_tokens)
    except (OSError, ValueError) as error:
        raise SystemExit(f"Cannot load the base model {arguments.base}: {error}") from error
    if not arguments.keep_vocabulary:
        encoder.learn_words([trace.text for trace in traces])
    return encoder.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")


def run_stage(arguments: argparse.Namespace, name: str, encoder: Encoder, traces: list[Trace], past: str) -> str:
    """Returns a name for all that has shaped the weights, so that changed data or settings resume nothing stale."""
    epochs, deal, loss = {
        "masked": (arguments.masked_epochs, data.whole_batches, masked_loss),
        "halves": (arguments.half_epochs, data.half_batches, contrastive_loss),
    }.get(name, (arguments.epochs, data.duplicate_batches, contrastive_loss))
    random = Random(f"{arguments.seed}:{name}")
    batches = [batch for _ in range(epochs) for batch in deal(traces, random)]
    history = fingerprint(past, batches)
    train(encoder, batches, loss, arguments.rate, arguments.folder / f"checkpoints/{name}-{history}.pt")
    return history


def embed_once(encoder: Encoder, traces: list[Trace], cache: Path) -> Tensor:
    known: dict[str, Tensor] = torch.load(cache) if cache.exists() else {}
    if texts := sorted({trace.text for trace in traces} - known.keys()):
        print(f"Embedding {len(texts)} traces", flush=True)
        with torch.no_grad():
            known.update(zip(texts, encoder.embed(texts).cpu(), strict=True))
        save_whole(known, cache)
    return torch.stack([known[trace.text] for trace in traces])


def combine_on_folds(
    arguments: argparse.Namespace, encoder: Encoder, traces: list[Trace], labelled: list[Trace], past: str
) -> dict[str, float]:
    """Each bug is compared with the others by a model that never saw its group's labels."""
    vectors = []
    for fold in range(arguments.folds):
        model = copy.deepcopy(encoder)
        seen = [trace for trace in traces if data.fold_of(trace, arguments.folds) != fold]
        history = run_stage(arguments, f"fold-{fold + 1}", model, seen, past)
        vectors.append(embed_once(model, labelled, arguments.folder / f"checkpoints/vectors-{history}.pt"))
    place = {trace.id: at for at, trace in enumerate(labelled)}

    def similarities(trace: Trace) -> Tensor:
        held_out = vectors[data.fold_of(trace, arguments.folds)]
        return held_out @ held_out[place[trace.id]]

    rankings = rankings_of(labelled, similarities)
    weights = fit_combination(rankings)
    report_gain(labelled, rankings, weights)
    report_alone(labelled, similarities)
    return {term: round(float(weight), 4) for term, weight in zip(TERMS, weights, strict=True)}


def main(arguments: argparse.Namespace) -> None:
    traces = data.read_traces(arguments.traces)
    newest = data.read_traces(arguments.combine_on) if arguments.combine_on else traces
    if newest[0].filter != traces[0].filter:
        raise SystemExit("Both exports must be made with the same --filter.")
    groups = min(len(data.duplicate_groups(export)) for export in (traces, newest))
    needed = LEAST_GROUPS_PER_FOLD * arguments.folds
    if groups < needed:
        raise SystemExit(f"Training needs {needed} groups of two or more bugs, and the export holds {groups}.")
    encoder = load_base(arguments, traces)
    (arguments.folder / "checkpoints").mkdir(parents=True, exist_ok=True)
    print(f"{len(traces)} traces, {groups} groups of duplicates, on {encoder.words.device}", flush=True)

    history = fingerprint(arguments.base, arguments.seed, arguments.rate, arguments.max_tokens, len(encoder.words))
    for stage in ("masked", "halves"):
        history = run_stage(arguments, stage, encoder, traces, history)
    labelled = [trace for trace in newest if trace.group is not None]
    combination = combine_on_folds(arguments, encoder, traces, labelled, history)
    if arguments.evaluate:
        return
    run_stage(arguments, "final", encoder, traces, history)
    facts = {"base": arguments.base, "filter": traces[0].filter, "maxTokens": arguments.max_tokens}
    write_folder(encoder, arguments.folder, {**facts, "combination": combination})
    print(f"Done. Turn it on with OOPSDESK_ENCODER={arguments.folder.resolve()}")


if __name__ == "__main__":
    try:
        main(parse_arguments())
    except OSError as error:
        raise SystemExit(str(error)) from error
    except KeyboardInterrupt:
        raise SystemExit("Stopped. The same command goes on from the last checkpoint.") from None

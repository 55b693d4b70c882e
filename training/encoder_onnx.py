"""Writes a trained encoder as the folder that OOPSDESK_ENCODER names."""

import json
import logging
import warnings
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from encoder_model import Encoder

FORMAT = 1
# Kept with its tokens and its vector, so that Node can check that it computes the same.
PROBE = "warning in tcp_sendmsg\nnet ipv4\nin inet6 sock ioctl xfrm4 kworker"


def write_folder(encoder: Encoder, folder: Path, facts: dict[str, object]) -> None:
    encoder.cpu()
    # The exporter and the quantiser warn of cases that do not arise here. The probe is the real check.
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    exact, description = folder / "checkpoints/exact.onnx", folder / "encoder.json"
    axes = {0: "texts", 1: "tokens"}
    torch.onnx.export(
        encoder,
        encoder.padded([PROBE, "task hung"]),
        exact,
        input_names=["input_ids", "attention_mask"],
        output_names=["embedding"],
        dynamic_axes={"input_ids": axes, "attention_mask": axes},
        dynamo=False,
    )
    # The description goes first and comes back last, so that nothing loads a half-written folder.
    description.unlink(missing_ok=True)
    # With the full range, 8-bit products overflow on processors that lack VNNI.
    quantize_dynamic(exact, folder / "model.onnx", per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
    exact.unlink()
    encoder.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    with torch.no_grad():
        vector = [round(value, 4) for value in encoder.embed([PROBE])[0].tolist()]
    probe = {"text": PROBE, "tokens": encoder.tokenizer.encode(PROBE).ids, "embedding": vector}
    description.write_text(json.dumps({"format": FORMAT, **facts, "probe": probe}) + "\n")

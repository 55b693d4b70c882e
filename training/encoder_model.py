"""The encoder, its two losses, and a training loop that can be stopped and taken up again."""

import json
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from encoder_data import Batch

CHUNK_TEXTS = 32
TEMPERATURE = 0.07
MASKED_SHARE = 0.2
LEAST_WORD_COUNT = 2
# A word's row is touched by few batches, so it needs far larger steps than the layers that every batch touches.
WORD_RATE_FACTOR = 30
CHECKPOINT_SECONDS = 120


class Encoder(nn.Module):
    """A transformer whose token states are averaged into one vector of length 1."""

    def __init__(self, base: str, max_tokens: int) -> None:
        super().__init__()
        self.body = AutoModel.from_pretrained(base, dtype=torch.float32)
        pretrained = AutoTokenizer.from_pretrained(base)
        self.mask_token: int = pretrained.mask_token_id
        self.tokenizer: Tokenizer = pretrained.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_tokens)
        self.masked_head = nn.Linear(self.body.config.hidden_size, self.body.config.hidden_size)
        # Dropout stays off: the batches carry their own noise, and on a CPU it is costly.
        self.eval()

    @property
    def words(self) -> nn.Parameter:
        weight: nn.Parameter = self.body.get_input_embeddings().weight
        return weight

    @torch.no_grad()
    def learn_words(self, texts: list[str]) -> None:
        """Gives the kernel's words tokens of their own. An English vocabulary spells `ioctl` in three."""
        described = json.loads(self.tokenizer.to_str())
        if described["model"]["type"] != "WordPiece":
            return
        vocabulary = described["model"]["vocab"]
        counts = Counter(word for text in texts for word in text.replace("_", " ").split() if word.isalnum())
        new = sorted(word for word, count in counts.items() if count >= LEAST_WORD_COUNT and word not in vocabulary)
        first = len(self.words)
        self.body.resize_token_embeddings(first + len(new), mean_resizing=False)
        for token, word in enumerate(new, first):
            pieces = self.tokenizer.encode(word, add_special_tokens=False).ids
            self.words[token] = self.words[pieces].sum(0) / len(pieces) ** 0.5
            vocabulary[word] = token
        self.tokenizer = Tokenizer.from_str(json.dumps(described))

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        states = self.body(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        return functional.normalize((states * attention_mask.unsqueeze(-1)).sum(1), dim=-1)

    def padded(self, texts: list[str]) -> tuple[Tensor, Tensor]:
        rows = [torch.tensor(self.tokenizer.encode(text).ids, device=self.words.device) for text in texts]
        pad = nn.utils.rnn.pad_sequence
        return pad(rows, batch_first=True), pad([torch.ones_like(row) for row in rows], batch_first=True)

    def embed(self, texts: list[str]) -> Tensor:
        """Texts of like length go through together, so that little time is spent on padding."""
        order = torch.tensor([len(self.tokenizer.encode(text)) for text in texts]).argsort(stable=True)
        chunks = [self(*self.padded([texts[at] for at in chunk])) for chunk in order.split(CHUNK_TEXTS)]
        return torch.cat(chunks)[order.argsort()]


def contrastive_loss(encoder: Encoder, batch: Batch) -> Tensor:
    """Each text must pick out those with its label from among all the others in the batch."""
    vectors = encoder.embed([text for text, _ in batch])
    itself = torch.eye(len(batch), dtype=torch.bool, device=vectors.device)
    same = torch.tensor([[a == b for _, a in batch] for _, b in batch], device=vectors.device) & ~itself
    with torch.autocast(vectors.device.type, enabled=False):
        cosines = vectors.float() @ vectors.float().T
    log_shares = (cosines / TEMPERATURE).masked_fill(itself, -1e4).log_softmax(1)
    anchors = same.any(1)
    return -((log_shares * same).sum(1)[anchors] / same.sum(1)[anchors]).mean()


def masked_loss(encoder: Encoder, batch: Batch) -> Tensor:
    """Masked-language modelling. Sentence encoders come without a head for it, so a new one reads the word table."""
    tokens, attention = encoder.padded([text for text, _ in batch])
    hidden = (torch.rand(tokens.shape, device=tokens.device) < MASKED_SHARE) & attention.bool()
    masked = tokens.masked_fill(hidden, encoder.mask_token)
    states = encoder.body(input_ids=masked, attention_mask=attention).last_hidden_state
    return functional.cross_entropy(encoder.masked_head(states[hidden]) @ encoder.words.T, tokens[hidden])


def has_bfloat16(device: torch.device) -> bool:
    """Where the hardware has it, a step takes as little as half the time. Emulated, it takes far longer."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def save_whole(state: object, path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


def train(
    encoder: Encoder, batches: list[Batch], loss_of: Callable[[Encoder, Batch], Tensor], rate: float, checkpoint: Path
) -> None:
    """Trains every parameter. Starts from `checkpoint` when it exists, so a finished stage is only loaded."""
    if not batches:
        return
    layers = [parameter for parameter in encoder.parameters() if parameter is not encoder.words]
    optimiser = torch.optim.AdamW([{"params": layers}, {"params": [encoder.words]}], weight_decay=0, fused=True)
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=encoder.words.device)
        encoder.load_state_dict(state["encoder"])
        done = state["done"]
        if done < len(batches):
            optimiser.load_state_dict(state["optimiser"])
    saved_at, started = time.monotonic(), time.process_time()
    stage = checkpoint.stem.rpartition("-")[0]
    progress = tqdm(range(done, len(batches)), stage, len(batches), initial=done, unit="batch")
    for step in progress:
        # Seeded by the step, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(step)
        warm_then_cool = min((step + 1) / (0.1 * len(batches)), 1 - step / len(batches))
        for group, factor in zip(optimiser.param_groups, (1, WORD_RATE_FACTOR), strict=True):
            group["lr"] = rate * factor * warm_then_cool
        with torch.autocast(encoder.words.device.type, torch.bfloat16, has_bfloat16(encoder.words.device)):
            loss = loss_of(encoder, batches[step])
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(encoder.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        progress.set_postfix(loss=f"{loss.item():.3f}", cpu=f"{time.process_time() - started:.0f}s", refresh=False)
        finished = step + 1 == len(batches)
        if finished or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            moments = None if finished else optimiser.state_dict()
            save_whole({"encoder": encoder.state_dict(), "optimiser": moments, "done": step + 1}, checkpoint)
            saved_at = time.monotonic()

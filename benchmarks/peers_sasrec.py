"""RecTools' SASRec and eSASRec, with batches and losses that waste no time on one CPU core."""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
import torch
from peers_settings import Network
from peers_task import Scorer, Task
from pytorch_lightning import Callback, Trainer
from rectools import Columns
from rectools.dataset import Dataset
from rectools.models import SASRecModel
from rectools.models.nn.transformers.data_preparator import SequenceDataset
from rectools.models.nn.transformers.lightning import TransformerLightningModule
from rectools.models.nn.transformers.ligr import LiGRLayers
from rectools.models.nn.transformers.sasrec import SASRecDataPreparator, SASRecTransformerLayers
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader

SOFTMAX_ROWS = 256  # logits for this many tracks at a time stay in the processor's cache
TIMED_STEPS = 15


class LikeLengths:
    """Shuffled batches of windows of like length, with about `size` transitions in each."""

    def __init__(self, lengths: list[int], size: int) -> None:
        self._transitions, self._size = torch.tensor(lengths) - 1, size

    def __len__(self) -> int:
        return -(-int(self._transitions.sum()) // self._size)

    def __iter__(self) -> Iterator[list[int]]:
        order = torch.argsort(self._transitions + torch.rand(len(self._transitions)))
        batches = (self._transitions[order].cumsum(0) - 1) // self._size
        for batch in torch.randperm(len(self)):
            yield order[batches == batch].tolist()


class Preparator(SASRecDataPreparator):
    """RecTools pads every window to the longest. Here `batch_size` counts transitions."""

    def get_dataloader_train(self) -> DataLoader:
        windows = SequenceDataset.from_interactions(self.train_dataset.interactions.df)
        batches = LikeLengths([len(window) for window in windows.sessions], self.batch_size)
        return DataLoader(windows, batch_sampler=batches, collate_fn=self._unpadded)

    def _unpadded(self, windows: list) -> dict[str, torch.Tensor]:
        width = max(len(tracks) for tracks, _, _ in windows) - 1
        return {name: rows[:, -width:] for name, rows in self._collate_fn_train(windows).items()}


class Learner(TransformerLightningModule):
    """RecTools' softmax without the padding, or its sampled one with one draw for a batch."""

    def __init__(self, *, negatives: int, **rest) -> None:
        super().__init__(**rest)
        self.negatives = negatives

    def configure_optimizers(self) -> torch.optim.Adam:
        return torch.optim.Adam(self.parameters(), self.lr, self.adam_betas, fused=True)

    def training_step(self, batch: dict[str, torch.Tensor], batch_idx: int) -> torch.Tensor:
        tracks, real = self.torch_model.item_model.get_all_embeddings(), batch["y"] != 0
        states, targets = self.torch_model.encode_sessions(batch, tracks)[real], batch["y"][real]
        if self.negatives:
            drawn = tracks[torch.randint(1, len(tracks), (self.negatives,))]
            true = (states * tracks[targets]).sum(1, keepdim=True)
            return cross_entropy(torch.cat([true, states @ drawn.T], 1), torch.zeros_like(targets))
        parts = zip(states.split(SOFTMAX_ROWS), targets.split(SOFTMAX_ROWS), strict=True)
        losses = (cross_entropy(some @ tracks.T, true, reduction="sum") for some, true in parts)
        return sum(losses) / len(targets)


class Running(Callback):
    """A callback that stays itself when RecTools copies its trainer."""

    def __deepcopy__(self, memo: dict) -> "Running":
        return self


class Stopwatch(Running):
    """Times a few steps."""

    def __init__(self) -> None:
        self.ends: list[float] = []

    def on_train_batch_end(self, trainer, *step) -> None:
        self.ends.append(time.process_time())
        self.steps_an_epoch = trainer.num_training_batches
        trainer.should_stop = len(self.ends) > TIMED_STEPS


def fit(task: Task, network: Network, callback: Running) -> None:
    """Train until the callback says to stop."""
    SASRecModel(
        **_arguments(network, callback),
        batch_size=network.batch,
        data_preparator_type=Preparator,
        lightning_module_type=Learner,
        lightning_module_kwargs={"negatives": network.negatives},
    ).fit(_dataset(task, network))


def shipped_epoch_seconds(task: Task, network: Network) -> float:
    """An epoch of as many steps with RecTools' own batches and full softmax, from a few of them."""
    dataset, watch = _dataset(task, network), Stopwatch()
    transitions_a_window = len(dataset.interactions.df) / dataset.user_id_map.size - 1
    windows = round(network.batch / transitions_a_window)
    SASRecModel(**_arguments(network, watch), batch_size=windows).fit(dataset)
    return float(np.median(np.diff(watch.ends))) * watch.steps_an_epoch


def scorer(task: Task, learner: Learner, backbone: torch.nn.Module) -> Scorer:
    """What `recommend` computes, without its data frames."""
    numbered = learner.data_preparator.item_id_map.to_internal
    rows = np.array([numbered.get(track, 0) for track in range(len(task.tracks))])
    window = learner.data_preparator.session_max_len
    with torch.no_grad():
        tracks = backbone.eval().item_model.get_all_embeddings()
    outputs = tracks[rows].numpy()

    @torch.no_grad()
    def scores(histories: list[np.ndarray]) -> np.ndarray:
        latest = [torch.from_numpy(rows[history[-window:]]) for history in histories]
        padded = torch.zeros((len(latest), max(1, *map(len, latest))), dtype=torch.long)
        for row, history in zip(padded, latest, strict=True):
            row[len(row) - len(history) :] = history
        return backbone.encode_sessions({"x": padded}, tracks)[:, -1].numpy() @ outputs.T

    return scores


def _arguments(network: Network, callback: Running) -> dict:
    return {
        "n_blocks": network.blocks,
        "n_heads": network.heads,
        "n_factors": network.factors,
        "dropout_rate": network.dropout,
        "session_max_len": network.window,
        "lr": network.rate,
        "use_key_padding_mask": True,
        "transformer_layers_type": LiGRLayers if network.negatives else SASRecTransformerLayers,
        # LiGR has no last layer norm, so scaled inputs would swamp its output.
        "pos_encoding_kwargs": {"use_scale_factor": not network.negatives},
        "get_trainer_func": lambda: _trainer(callback),
    }


def _trainer(callback: Running) -> Trainer:
    off = "logger", "enable_progress_bar", "enable_model_summary", "enable_checkpointing"
    return Trainer(
        accelerator="cpu", max_epochs=-1, callbacks=[callback], **dict.fromkeys(off, False)
    )


def _dataset(task: Task, network: Network) -> Dataset:
    # RecTools learns only from the end of each user's history, so each window is a user.
    windows = task.windows(network.window + 1, stride=network.window)
    tracks = np.concatenate(windows)
    plays = {
        Columns.User: np.repeat(np.arange(len(windows)), [len(window) for window in windows]),
        Columns.Item: tracks,
        Columns.Weight: 1.0,
        Columns.Datetime: pd.to_datetime(np.arange(len(tracks)), unit="s"),
    }
    labels = [
        (row, feature, value)
        for row, track in enumerate(task.tracks)
        for feature in network.features
        for value in track[feature]
    ]
    features = pd.DataFrame(labels, columns=["id", "feature", "value"]) if labels else None
    return Dataset.construct(
        pd.DataFrame(plays), item_features_df=features, cat_item_features=network.features
    )

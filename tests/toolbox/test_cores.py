from itertools import count

import pytest
import torch

from minibook import load_corpus, train_text
from minibook.app.models.mixing import Folds
from minibook.app.train import cores


@pytest.fixture
def machine(monkeypatch):
    """Two cores and two threads. Each look at the clock is a second after the last."""
    machine, before = {"load": 0, "spent": 0}, torch.get_num_threads()

    def others_seconds():
        machine["spent"] += machine["load"]
        return machine["spent"]

    monkeypatch.setattr(cores, "perf_counter", count().__next__)
    monkeypatch.setattr(cores, "_others_seconds", others_seconds)
    monkeypatch.setattr(cores.psutil, "cpu_count", lambda: 2)
    torch.set_num_threads(2)
    yield machine
    torch.set_num_threads(before)


def threads_under(loads, machine, **budget):
    """The threads of each step, when the load after each is the next of `loads`."""
    seen = []

    def watch(run, loss):
        seen.append(torch.get_num_threads())
        machine["load"] = loads[min(len(seen), len(loads)) - 1]

    train_text(load_corpus("tiny_corpus"), watch=watch, progress=False, device="cpu", **budget)
    return seen[: len(loads) + 1]


def test_a_run_by_the_clock_gives_way_and_comes_back(machine):
    assert threads_under([1, 0, 0.2, 5], machine, seconds=3600) == [2, 1, 2, 2, 1]
    assert torch.get_num_threads() == 2


def test_a_run_by_steps_keeps_its_threads(machine):
    assert threads_under([1, 1], machine, steps=3) == [2, 2, 2]


def test_the_set_up_gives_way_too(machine, monkeypatch):
    machine["load"], seen, real = 9, [], Folds.count

    def count_noting_threads(*args):
        seen.append(torch.get_num_threads())
        return real(*args)

    monkeypatch.setattr(Folds, "count", count_noting_threads)
    train_text(load_corpus("tiny_corpus"), seconds=0.1, progress=False, device="cpu")
    assert set(seen) == {1}

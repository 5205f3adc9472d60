from functools import partial
from itertools import islice

import numpy as np
import pytest
import torch
from PIL import Image

from degrain_training.checkpoint import Checkpoint
from degrain_training.data.batches import Batches
from degrain_training.data.examples import Batch
from degrain_training.data.pool import Pool
from degrain_training.data.raw_pairs import interpolated, sites
from degrain_training.export import export_model
from degrain_training.job import run_job
from degrain_training.models import BLIND, CHECKPOINTS, MODELS, PHOTO, TOLD
from degrain_training.pack import pack
from degrain_training.team import run_team
from degrain_training.train import overstated, parse, train, training_steps


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    rng = np.random.default_rng(0)
    clean = Image.fromarray(rng.integers(256, size=(8, 8, 3), dtype=np.uint8)).resize((128, 128))
    noisy = Image.fromarray(rng.normal(clean, 9).clip(0, 255).astype(np.uint8))
    noise = Image.fromarray(rng.normal(128, 5, (96, 96, 3)).astype(np.uint8))
    pictures = {"clean": clean, "noise": noise, "sidd/gt": clean, "sidd/noisy": noisy}
    for name, picture in pictures.items():
        (folder / name).mkdir(parents=True)
        picture.save(folder / name / "a.png")
    return folder


def options(model, data, out, *more):
    sizes = ["--batch", "2", "--side", "32"]
    return parse([model, "--data", str(data), "--checkpoints", str(out), *sizes, *more])


@pytest.mark.parametrize("model", ["vdn-photo", "deamnet-photo"])
def test_a_resumed_run_equals_an_unbroken_one(model, data, tmp_path):
    whole, broken = (options(model, data, tmp_path / name, "--steps", "6") for name in "ab")
    train(whole)
    *_, halfway = islice(training_steps(MODELS[model], broken), 3)
    halfway.save(broken.checkpoints / f"{model}.pt")
    train(broken)
    a, b = (Checkpoint.load(o.checkpoints / f"{model}.pt") for o in (whole, broken))
    assert a.steps == b.steps == 6
    torch.testing.assert_close(a.weights, b.weights, rtol=0, atol=0)


def one_of_two(options, team):
    *_, last = training_steps(MODELS[options.model], options, team)
    last.save(options.checkpoints / f"{team.rank}.pt")


def test_processes_that_share_a_run_end_with_the_same_weights(data, tmp_path):
    shared = options("vdn", data, tmp_path, "--steps", "3")
    run_team(partial(one_of_two, shared), 2, 10**6)
    train(shared)
    first, second, alone = (Checkpoint.load(tmp_path / f"{name}.pt") for name in (0, 1, "vdn"))
    torch.testing.assert_close(first.weights, second.weights, rtol=0, atol=0)
    assert not torch.equal(*(c.weights["dnet.tail.conv.weight"] for c in (first, alone)))


def test_a_shared_run_ends_on_time(data, tmp_path):
    train(options("deamnet-photo", data, tmp_path, "--minutes", "0.02", "--processes", "2"))
    assert Checkpoint.load(tmp_path / "deamnet-photo.pt").run is None


@pytest.mark.parametrize("model", ["vdn-raw", "vdn", "deamnet-grey"])
def test_a_run_ends_on_time_and_exports(model, data, tmp_path):
    train(options(model, data, tmp_path, "--minutes", "0.005"))
    assert Checkpoint.load(tmp_path / f"{model}.pt").run is None
    entry = export_model(model, tmp_path, tmp_path)
    assert entry["bytes"] == (tmp_path / entry["weights"]).stat().st_size
    assert all((tmp_path / graph["file"]).exists() for graph in entry["graphs"].values())


def test_a_checkpoint_of_another_structure_is_named(data, tmp_path):
    Checkpoint(MODELS["vdn"].build().state_dict()).save(tmp_path / "other.pt")
    with pytest.raises(SystemExit, match=r"other\.pt has another structure than vdn-photo"):
        train(options("vdn-photo", data, tmp_path, "--start-from", str(tmp_path / "other.pt")))


def test_a_model_for_grey_pictures_meets_no_colour(data):
    noisy, clean, *_ = Batches(data, MODELS["deamnet-grey"].mix, seed=1).batch(0, 200, 32)
    for pictures in (noisy, clean):
        assert (pictures - pictures[:, :1]).abs().max() < 1e-6


@pytest.mark.parametrize("mix", [BLIND, TOLD, PHOTO])
def test_sigma_maps_tell_the_level_of_the_noise(mix, data):
    noisy, clean, sigma, profile = Batches(data, mix, seed=1).batch(0, 200, 48)
    if profile is not None:
        # At a raised level, the target also lacks some detail.
        noisy, clean, sigma = (x[profile[:, -1] == 1] for x in (noisy, clean, sigma))
    actual, told = ((x.square().mean((1, 2, 3))).sqrt() for x in (noisy - clean, sigma))
    assert (actual - told).abs().median() < 0.5 / 255
    assert (actual <= 1.1 * told + 0.3 / 255).all()


def test_only_flat_patches_are_given_another_level():
    pictures = torch.rand(3, 3, 8, 8, generator=torch.Generator().manual_seed(0))
    pictures[1] = torch.tensor([0.2, 0.4, 0.6]).view(3, 1, 1)
    sigma = torch.tensor([1.0, 0.0, 3.0]).view(3, 1, 1, 1).expand(3, 1, 8, 8)
    assert overstated(Batch(pictures, pictures, sigma)).sigma[:, 0, 0, 0].tolist() == [1, 1, 3]


def test_the_gpu_job_trains_side_by_side_from_packed_data(data, tmp_path):
    (part,) = pack(data, tmp_path / "packed", megabytes=1)
    tiny = f"--data {part.parent} --steps 2 --batch 1 --side 32 --workers 1 --pool 16".split()
    run_job({"vdn-raw": 1, "vdn-best": 1}, tmp_path / "out", tiny)
    for name in ("vdn-raw", "vdn-best"):
        start, result = (folder / f"{name}.pt" for folder in (CHECKPOINTS, tmp_path / "out"))
        before = Checkpoint.load(start).steps if start.exists() else 0
        assert Checkpoint.load(result).steps == before + 2
        assert result.stat().st_size < 16 * 2**20


def test_interpolating_a_mosaic_keeps_what_was_measured():
    mosaic = np.random.default_rng(0).random((16, 16), np.float32)
    np.testing.assert_array_equal((interpolated(mosaic) * sites(16)).sum(0), mosaic)
    colour = np.array([0.2, 0.5, 0.7], np.float32).reshape(3, 1, 1)
    np.testing.assert_allclose(interpolated((colour * sites(16)).sum(0)) - colour, 0, atol=1e-6)


def test_a_pool_cuts_a_mosaic_only_where_red_comes_first():
    pictures = torch.from_numpy(sites(48)).expand(16, 3, 48, 48)
    pool = Pool([Batch(pictures, pictures, pictures[:, :1])] * 4, 64, torch.device("cpu"))
    assert (pool.patches(16, 32, turnable=False).noisy[:, 0, 0, 0] == 1).all()
    assert not (pool.patches(16, 32, turnable=True).noisy[:, 0, 0, 0] == 1).all()

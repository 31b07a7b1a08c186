"""What is particular to each array library."""

import numpy as np
import polykern as pk
import pytest
from cases import assert_close, random, well_conditioned

TORCH = pytest.mark.parametrize("name", ["torch", "torch-gpu"])
SPIN_CYCLES = 200_000_000


def place_of(name):
    return "cuda" if name.endswith("gpu") else "cpu"


def test_operands_are_not_copied():
    """A copy of this one would take 8 TB."""
    a = np.broadcast_to(np.ones((1000, 1000)), (10**6, 1000, 1000))
    assert pk.matmul(a, np.ones((1000, 0))).shape == (10**6, 1000, 0)
    assert np.all(pk.matmul(a[:2].mT[:, ::-1][:, :3], np.ones(1000)) == 1000)


@TORCH
def test_pytorch_views(library, rng, name):
    torch = library(name)
    whole = torch.from_numpy(random(rng, (4, 11, 12), complex)).to(place_of(name))
    views = [whole[1, 2:7, 3:8], whole[:, ::2, ::2].mH, whole[0, :5, :5].expand(3, 5, 5), whole.conj().imag[:, :4, :4]]
    for a in [*views, whole.permute(2, 1, 0)[:, :4]]:
        expected = a.resolve_conj().resolve_neg().cpu().numpy()
        assert_close(pk.matmul(a, a).cpu().numpy(), expected @ expected)
        assert_close(pk.linalg.inv(a).cpu().numpy(), np.linalg.inv(expected), 1e4)


@TORCH
def test_pytorch_narrow_types_and_out(library, name):
    torch = library(name)
    for dtype in (torch.float16, torch.bfloat16):
        a = torch.full((40, 40), 33, dtype=dtype, device=place_of(name))
        assert torch.equal(pk.matmul(a, a), torch.full_like(a, 43560))
        assert torch.all(pk.matmul(a, a, dtype=torch.float32) == 43560)
        out = torch.empty((40, 80), device=a.device)[:, ::2]
        assert pk.matmul(a, a, out=out) is out
        assert torch.all(out == 43560)


def test_pytorch_gradients_are_not_lost_in_silence(library):
    torch = library("torch")
    weights = torch.nn.Parameter(torch.eye(2))
    with pytest.raises(ValueError, match="b requires grad"):
        pk.matmul(torch.eye(2), weights)
    with torch.no_grad():
        assert torch.equal(pk.linalg.inv(weights), weights)
    saved = torch.ones(2, 2)
    loss = (weights * saved).sum()
    pk.matmul(torch.eye(2), torch.eye(2), out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace"):
        loss.backward()


def test_tensors_without_values_are_refused(library):
    torch = library("torch")
    emptied = torch.ones(99, 99)
    emptied.untyped_storage().resize_(0)
    for a in (
        torch.ones(2, 2, device="meta"),
        emptied,
        torch.ones(2, 2, dtype=torch.float8_e5m2),
        torch.eye(2).to_sparse(),
    ):
        with pytest.raises((ValueError, TypeError), match=r"^a\b"):
            pk.linalg.inv(a)
    with pytest.raises(ValueError, match=r"^a\b"):
        torch.vmap(pk.linalg.inv)(torch.ones(3, 2, 2))


def test_mixing_libraries(library):
    torch, jax = library("torch"), library("jax")
    assert isinstance(pk.linalg.solve(torch.eye(2), np.ones(2)), torch.Tensor)
    assert isinstance(pk.linalg.solve(torch.eye(2), [1.0, 2.0]), torch.Tensor)
    assert isinstance(pk.matmul(torch.eye(2), pk.asarray([1, 2], "dd")), pk.Array)
    with pytest.raises(TypeError, match="b is from JAX, but a is from PyTorch"):
        pk.matmul(torch.eye(2), jax.device_put(np.eye(2), jax.devices("cpu")[0]))
    with pytest.raises(TypeError, match="a is being traced"):
        jax.jit(pk.linalg.inv)(np.eye(2))


def test_mixing_devices(library):
    torch = library("torch-gpu")
    with pytest.raises(ValueError, match="b is on cpu, but a is on cuda:0"):
        pk.matmul(torch.eye(2).cuda(), np.eye(2))


def test_work_follows_pytorch_s_stream(library):
    torch = library("torch-gpu")
    a, two = torch.zeros(64, 64, device="cuda"), pk.asarray(2 * np.eye(64), "dd", device="cuda")
    for step, function in enumerate([pk.matmul, lambda x, _: x @ two, lambda x, _: pk.asarray(x) * 2] * 2, 1):
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            twice = 2 * torch.eye(64, device="cuda")
            torch.cuda._sleep(SPIN_CYCLES)
            a.fill_(step)
            result = function(a, twice)
            a.fill_(-1)
            result = result if torch.is_tensor(result) else torch.from_dlpack(result.astype("float32"))
            assert torch.all(result == 2 * step)


def test_work_follows_cupy_s_stream(library):
    cupy = library("cupy-gpu")
    spin = cupy.RawKernel(
        'extern "C" __global__ void spin(long n) { for (long t = clock64(); clock64() - t < n;); }', "spin"
    )
    a = cupy.zeros((64, 64))
    for step in range(1, 4):  # each stream is dropped after its step
        cupy.cuda.Device().synchronize()
        with cupy.cuda.Stream(non_blocking=True):
            spin((1,), (1,), (np.int64(SPIN_CYCLES),))
            a.fill(step)
            assert cupy.all(pk.matmul(a, a) == 64 * step**2)


def test_cupy_views(library, rng):
    cupy = library("cupy-gpu")
    expected = well_conditioned(rng, (6,), 8, float)
    for view in (lambda x: x[::-1, ::-1], lambda x: x[..., ::-1].transpose(0, 2, 1), lambda x: x[::2]):
        assert_close(pk.linalg.inv(view(cupy.asarray(expected))).get(), np.linalg.inv(view(expected)))

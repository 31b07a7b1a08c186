"""The installed array libraries, each on its devices. $PK_TEST_REQUIRE lists the kinds and types that must be there."""

import importlib
import os

import hypothesis
import numpy as np
import polykern as pk
import pytest

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ.setdefault("JAX_ENABLE_X64", "true")

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("PK_TEST_EXAMPLES", "100")),
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


class Kind:
    """How arrays go from NumPy to a library and back."""

    def __init__(self, name, give, take, is_own):
        self.name, self.give, self._take, self._is_own = name, give, take, is_own

    def take(self, x):
        assert self._is_own(x), f"{type(x)} is no array of {self.name}"
        return np.asarray(self._take(x))


def has_gpu():
    try:
        pk.asarray([1.0], device="cuda")
    except RuntimeError:
        return False
    return True


def make_kind(name):
    module, _, place = name.partition("-")
    device = "cuda:0" if place == "gpu" else "cpu"
    if place == "gpu" and not has_gpu():
        raise ImportError("no GPU")
    xp = importlib.import_module(module)
    if module == "numpy":
        return Kind(name, lambda x: x, lambda x: x, lambda x: isinstance(x, np.ndarray | np.generic))
    if module == "polykern":
        return Kind(
            name,
            lambda x: pk.asarray(x, device=device),
            np.asarray,
            lambda x: isinstance(x, np.ndarray | np.generic) or x.device == device,
        )
    if module == "torch":
        return Kind(
            name,
            lambda x: xp.from_numpy(np.array(x, x.dtype.newbyteorder("="))).to(device),
            lambda x: x.cpu().numpy(),
            lambda x: isinstance(x, xp.Tensor) and str(x.device) == device,
        )
    if module == "cupy":
        return Kind(
            name,
            lambda x: xp.asarray(np.array(x, x.dtype.newbyteorder("="))),
            xp.asnumpy,
            lambda x: isinstance(x, xp.ndarray),
        )
    [where, *_] = xp.devices(place or "cpu")
    return Kind(
        name,
        lambda x: xp.device_put(np.array(x, x.dtype.newbyteorder("=")), where),
        np.asarray,
        lambda x: isinstance(x, xp.Array) and x.device == where,
    )


def kind_or_skip(name):
    try:
        return make_kind(name)
    except ImportError as error:
        if name in os.environ.get("PK_TEST_REQUIRE", "").split(","):
            raise
        pytest.skip(str(error))


@pytest.fixture(
    scope="session", params=["numpy", "polykern", "torch", "jax", "polykern-gpu", "torch-gpu", "cupy-gpu", "jax-gpu"]
)
def kind(request):
    return kind_or_skip(request.param)


@pytest.fixture(scope="session", params=["cpu", "cuda:0"])
def device(request):
    kind_or_skip("polykern" if request.param == "cpu" else "polykern-gpu")
    return request.param


@pytest.fixture(scope="session")
def library():
    """Imports the module of a kind, or skips the test."""

    def load(name):
        kind_or_skip(name)
        return importlib.import_module(name.partition("-")[0])

    return load


@pytest.fixture
def rng():
    return np.random.default_rng(1)

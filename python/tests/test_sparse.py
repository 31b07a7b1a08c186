import pickle

import numpy as np
import polykern as pk
import pytest
import scipy.io
import scipy.sparse
import scipy.sparse.linalg
from cases import LAYOUTS, assert_close, dtypes, generators, layouts, orders, random
from hypothesis import given
from hypothesis import strategies as st

widths = st.sampled_from([np.int32, np.int64])


def scattered(rng, m, n, dtype):
    """Unsorted, with duplicates."""
    nnz = min(m * n, 3 * (m + n))
    return scipy.sparse.coo_array(
        (random(rng, nnz, dtype), rng.integers(0, [[max(m, 1)], [max(n, 1)]], (2, nnz))), (m, n)
    )


def laplacian(n):
    return scipy.sparse.diags_array([-1.0, 2.5, -1.0], offsets=[-1, 0, 1], shape=(n, n))


@given(
    generators,
    orders,
    orders,
    dtypes,
    dtypes,
    st.sampled_from(["coo", "csr", "csc", "lil", "dok", "bsr"]),
    widths,
    widths,
    layouts,
    st.integers(0, 4),
)
def test_products_as_scipy(device, rng, m, n, a_type, x_type, form, first_width, second_width, layout, count):
    a = scattered(rng, m, n, a_type).asformat(form if m * n else "coo")
    dense = a.toarray()
    if a.format in ("csr", "csc"):
        a.indptr, a.indices = a.indptr.astype(first_width), a.indices.astype(second_width)
    matrix = pk.sparse.csr(a, device=device)
    assert (matrix.shape, matrix.dtype) == (a.shape, a.dtype)
    assert_close(np.asarray(matrix.toarray()), dense)
    assert_close(np.asarray(matrix.T.toarray()), dense.T)
    assert_close(matrix.T.to_scipy().toarray(), dense.T)

    def check(product, shape):
        x = random(rng, shape, x_type)
        given = LAYOUTS[layout](x) if device == "cpu" else pk.asarray(LAYOUTS[layout](x), device=device)
        assert_close(np.asarray(product(matrix, given)), product(np.asarray(matrix.toarray()), x), 3000)

    for columns in ((), (count,)):
        check(lambda a, x: a @ x, (n, *columns))
        check(lambda a, x: a.conj().T @ x, (m, *columns))
        check(lambda a, x: x @ a, (*columns, m))


@pytest.mark.parametrize("name", ["torch", "torch-gpu"])
@pytest.mark.parametrize("form", ["coo", "csr", "csc", "uncoalesced", "csr32", "bsr", "bsc"])
@pytest.mark.filterwarnings("ignore:Sparse")
def test_from_pytorch(library, rng, name, form):
    torch = library(name)
    a, place = scattered(rng, 30, 20, float), "cuda" if name.endswith("gpu") else "cpu"
    tensor = torch.sparse_coo_tensor(np.array(a.coords), a.data, a.shape, device=place)
    if form == "csr32":
        tensor = tensor.to_sparse_csr()
        tensor = torch.sparse_csr_tensor(
            tensor.crow_indices().int(), tensor.col_indices().int(), tensor.values(), a.shape
        )
    elif form.startswith("b"):
        tensor = getattr(tensor.to_dense(), f"to_sparse_{form}")((2, 5))
    elif form != "uncoalesced":
        tensor = getattr(tensor.coalesce(), f"to_sparse_{form}")()
    matrix, x = pk.sparse.csr(tensor), random(rng, 20, float)
    for found in (matrix @ torch.from_numpy(x).to(place), matrix @ x.tolist()):
        assert found.device.type == place
        assert_close(found.cpu().numpy(), a @ x)
    assert_close(matrix.toarray().cpu().numpy(), a.toarray())


@pytest.mark.parametrize("form", ["coo", "csr", "csc"])
def test_from_cupy(library, rng, form):
    cupy = library("cupy-gpu")
    import cupyx.scipy.sparse  # noqa: PLC0415

    a, x = scattered(rng, 30, 20, float), random(rng, 20, float)
    matrix = pk.sparse.csr(getattr(cupyx.scipy.sparse, f"{form}_matrix")(scipy.sparse.coo_matrix(a).asformat(form)))
    assert_close((matrix @ cupy.asarray(x)).get(), a @ x)


def test_from_dense_and_integers(device):
    for a in ([[0, 2], [3, 0]], scipy.sparse.csr_matrix([[0, 2], [3, 0]])):
        matrix = pk.sparse.csr(a, device=device)
        assert (matrix.nnz, matrix.dtype) == (2, np.float64)
        assert np.array_equal(matrix @ [1, 10], [20, 3])


def test_it_is_a_linear_operator(rng):
    a = laplacian(200) + 0.1j * scipy.sparse.eye_array(200, k=2)
    b = random(rng, 200, complex)
    x, info = scipy.sparse.linalg.cg(pk.sparse.csr(laplacian(200)), b.real, rtol=1e-13)
    assert info == 0
    assert_close(laplacian(200) @ x, b.real, 1e4)
    assert_close(a @ scipy.sparse.linalg.lsqr(pk.sparse.csr(a), b, atol=1e-14, btol=1e-14)[0], b, 1e5)


def test_repeated_products_have_the_same_bits(rng):
    matrix, x = pk.sparse.csr(scattered(rng, 3000, 3000, float)), random(rng, 3000, float)
    first = matrix @ x
    assert all(np.array_equal(matrix @ x, first) for _ in range(50))


def test_in_dd(device):
    a = scipy.sparse.csr_array([[1e20, 1, -1e20]])
    assert np.array_equal(pk.matmul(pk.sparse.csr(a, device=device), [1, 1, 1], precision="dd"), [1])
    product = pk.sparse.csr(a, "dd", device=device) @ ["1", "1/3", "1"]
    assert (product.dtype, product.device) == ("dd", device)


def test_later_changes_to_the_source_do_not_reach_it():
    a = laplacian(4).tocsr()
    expected, matrix = a @ np.ones(4), pk.sparse.csr(a)
    a.indices[:], a.data[:] = 10**9, 0
    assert np.array_equal(matrix @ np.ones(4), expected)


@pytest.mark.parametrize("form", ["csr", "csc"])
@pytest.mark.parametrize(
    ("array", "place", "value"),
    [
        ("indices", 3, 4),
        ("indices", 0, -1),
        ("indptr", 2, 99),
        ("indptr", 0, 1),
        ("indptr", -1, 99),
        ("indptr", -1, -5),
    ],
)
def test_broken_structure_is_refused(device, form, array, place, value):
    a = laplacian(4).asformat(form)
    getattr(a, array)[place] = value
    with pytest.raises(ValueError, match="a is broken"):
        pk.sparse.csr(a, device=device)


def test_broken_blocks_are_refused():
    with pytest.raises(ValueError, match="broken"):
        pk.sparse.csr(scipy.sparse.bsr_array((np.ones((2, 1, 1)), [0, 1], [0, 10**8, 2]), shape=(2, 2)))


@pytest.mark.parametrize("dtype", [float, complex])
def test_files_and_pickles(device, tmp_path, rng, dtype):
    a = scattered(rng, 9, 7, dtype).tocsr()
    scipy.io.mmwrite(tmp_path / "a.mtx", a)
    matrix = pickle.loads(pickle.dumps(pk.sparse.read(tmp_path / "a.mtx", device=device).T))
    assert (matrix.dtype, matrix.device) == (dtype, device)
    matrix.write(tmp_path / "t.mtx.gz")
    assert np.array_equal(scipy.io.mmread(tmp_path / "t.mtx.gz", spmatrix=False).toarray(), a.T.toarray())


def test_bad_files(tmp_path):
    with pytest.raises(FileNotFoundError):
        pk.sparse.read(tmp_path / "none.mtx")
    (tmp_path / "bad.mtx").write_bytes(b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 \xff\n")
    with pytest.raises(ValueError, match=r"bad\.mtx:3"):
        pk.sparse.read(tmp_path / "bad.mtx")
    with pytest.raises(OSError, match="No such file"):
        pk.sparse.csr([[1]]).write(tmp_path / "none" / "a.mtx")

"""Tensors in .npy, .npz, .safetensors and Matrix Market files. Nothing is ever unpickled."""

import io
import re
import shlex
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from ...backends.dtypes import DTYPES, FLOAT8, NAMES, format_of
from ...backends.errors import UsageError, unknown
from ...backends.packing import unpack
from ...backends.tensors import Coo, Csr, Tensor, arrays_of, values_of, with_values
from ..numerics.limits import check_tensor_bytes
from .case import Stored
from .casting import cast
from .matrixmarket import BadLine, read_matrix

_TORCH = (
    "python -c \"import sys, torch, safetensors.torch as st; t = torch.load(sys.argv[1], map_location='cpu'); "
    "st.save_file({k: v.detach().clone().contiguous() for k, v in (t if isinstance(t, dict) else {'t': t}).items()}, "
    'sys.argv[2])"'
)
_PADDLE = 'python -c "import sys, numpy, paddle; numpy.save(sys.argv[2], paddle.load(sys.argv[1], return_numpy=True))"'
_PADDLE_STATE = (
    'python -c "import sys, numpy, paddle; t = paddle.load(sys.argv[1], return_numpy=True); '
    'numpy.savez(sys.argv[2], **{k: v for k, v in t.items() if isinstance(v, numpy.ndarray)})"'
)
_PICKLE = (
    "python -c \"import sys, numpy, pickle; t = pickle.load(open(sys.argv[1], 'rb')); "
    "numpy.savez(sys.argv[2], **(t if isinstance(t, dict) else {'t': t}))\""
)
#: For each kind of pickle, the command that converts it and the suffix of the result.
_RECIPES = {
    **dict.fromkeys((".pt", ".pth", ".ckpt"), (_TORCH, ".safetensors")),
    **dict.fromkeys((".pdparams", ".pdopt", ".pdstates", ".pdema"), (_PADDLE_STATE, ".npz")),
    **dict.fromkeys((".pkl", ".pickle"), (_PICKLE, ".npz")),
    ".pdtensor": (_PADDLE, ".npy"),
}
#: The suffixes of files that may hold several tensors by name.
KEYED = (".npz", ".safetensors", ".pdiparams", ".bin", *_RECIPES)
_SCIPY_INDICES = {
    **dict.fromkeys(("csr", "csc", "bsr"), ({"indptr", "indices"},)),
    "coo": ({"row", "col"}, {"coords"}),
    "dia": ({"offsets"},),
}
_FLOAT8 = {"F8_E4M3": "float8_e4m3fn", "F8_E5M2": "float8_e5m2"}
_READ_ERRORS = (OSError, ValueError, EOFError, KeyError, TypeError, zipfile.BadZipFile, zlib.error, tokenize.TokenError)


def is_matrix_market(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith((".mtx", ".mm"))


def read_tensor(source: Stored, name: str, dtypes: Sequence[np.dtype]) -> Tensor:
    """The tensor in a file, in the file's own dtype. Of several, `name` picks one where the source has no key.

    `dtypes` are those that it is meant for.
    """
    path = source.path
    try:
        tensor = _read(path, source.key, name)
    except BadLine as error:
        raise UsageError(f"{path}:{error.line}: {error}") from None
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    except _READ_ERRORS as error:
        raise UsageError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None
    values = _from_bits(values_of(tensor), dtypes)
    if values.dtype.kind not in "biufc" and values.dtype not in NAMES:
        hint = "; if those are float8 or int4, say which with --dtype" * (values.dtype == "V1")
        raise UsageError(f"{path}: it holds {values.dtype}, not numbers{hint}")
    tensor = with_values(tensor, values)
    if isinstance(tensor, np.ndarray):
        return tensor
    *indices, _ = arrays_of(tensor).values()
    index_dtype = DTYPES[source.index_dtype or ("int32" if all(a.dtype == np.int32 for a in indices) else "int64")]
    return type(tensor)(*(cast(array, index_dtype, "index") for array in indices), values, tensor.shape)  # type: ignore


def _from_bits(values: np.ndarray, dtypes: Sequence[np.dtype]) -> np.ndarray:
    """An .npy file has no name for a dtype that NumPy lacks, so unsigned or untyped words of its size are its bits."""
    if values.dtype == "V2":
        return values.view(DTYPES["bfloat16"])
    for meant in (each for each in map(format_of, dtypes) if each.foreign):
        if values.dtype == np.uint8 and meant.packed:
            return unpack(values).astype(meant.dtype)
        if values.dtype in (f"u{meant.dtype.itemsize}", f"V{meant.dtype.itemsize}"):
            return values.view(meant.dtype)
    return values


def has_tensor(source: Stored) -> bool:
    """Whether an archive holds the source's key."""
    if source.path.suffix.lower() == ".npz":
        with zipfile.ZipFile(source.path) as archive:
            return f"{source.key}.npy" in archive.namelist()
    import safetensors

    with safetensors.safe_open(source.path, framework="numpy") as file:
        return source.key in file.keys()  # noqa: SIM118


def _read(path: Path, key: str | None, name: str) -> Tensor:
    suffix = path.suffix.lower()
    if kind := suffix if suffix in _RECIPES else _pickle_kind(path):
        recipe, converted = _RECIPES[kind]
        files = shlex.join([str(path), str(path.with_suffix(converted))])
        raise UsageError(
            f"it is a pickle, which can run code when loaded. If you trust it, convert it: {recipe} {files}"
        )
    if suffix == ".pdiparams":
        raise UsageError(
            "it holds an exported model's weights, without their names. Load the model with paddle.jit.load, "
            "and save the arrays of its state_dict() with numpy.savez"
        )
    if suffix == ".npz":
        return _read_npz(path, key, name)
    if suffix == ".safetensors":
        return _read_safetensors(path, key, name)
    if key is not None:
        raise UsageError("only .npz and .safetensors files have keys")
    if suffix == ".npy":
        with path.open("rb") as file:
            return _read_array(file, path.stat().st_size)
    if is_matrix_market(path):
        return read_matrix(path)
    raise UsageError("a tensor file must end in .npy, .npz, .safetensors, .mtx or .mtx.gz")


def _pickle_kind(path: Path) -> str | None:
    """The usual suffix of a pickle that has another, such as pytorch_model.bin."""
    with path.open("rb") as file:
        start = file.read(256)
    if start.startswith(b"PK") and b"/data.pkl" in start:
        return ".pt"
    # A safetensors file starts with a length, which may look like a pickle's protocol number.
    return ".pkl" if re.match(rb"\x80[\x02-\x05]", start) and start[8:9] != b"{" else None


def _read_array(file: IO[bytes], size: int) -> np.ndarray:
    first = np.lib.format.read_magic(file) == (1, 0)
    if b"'<f1'" in file.peek(64)[:64]:  # type: ignore
        raise UsageError("NumPy saves float8_e5m2 in a form that it cannot load; save array.view(numpy.uint8)")
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0)(file)
    if dtype.hasobject:
        raise UsageError("it holds pickled Python objects; save a plain numeric array")
    if check_tensor_bytes(shape, dtype.itemsize) > size - file.tell():
        raise UsageError(f"it is cut short: the header promises shape {list(shape)} of {dtype}")
    file.seek(0)
    array = np.lib.format.read_array(file, allow_pickle=False)
    return array.astype(dtype.newbyteorder("="), order="C", copy=False)


def _read_npz(path: Path, key: str | None, name: str) -> Tensor:
    with zipfile.ZipFile(path) as archive:
        members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}

        def get(key: str) -> np.ndarray:
            with archive.open(members[key]) as file:
                return _read_array(file, members[key].file_size)

        # Other archives have a `format` too, such as "NCHW".
        if key is None and {"format", "shape", "data"} <= set(members):
            layouts = [each for each, needs in _SCIPY_INDICES.items() if any(map(set(members).issuperset, needs))]
            if layouts and (saved := get("format")).size == 1 and saved.astype(str).item() in layouts:
                return _from_scipy(path, {key: get(key) for key in members})
        return _pick(members, get, key, name)


def _read_safetensors(path: Path, key: str | None, name: str) -> Tensor:
    import safetensors

    try:
        with safetensors.safe_open(path, framework="numpy") as file:

            def get(key: str) -> np.ndarray:
                check_tensor_bytes(tuple(file.get_slice(key).get_shape()), 1)
                if dtype := _FLOAT8.get(file.get_slice(key).get_dtype()):
                    # Its NumPy reader knows only NumPy's own dtypes.
                    stored = dict(safetensors.deserialize(path.read_bytes()))[key]
                    return np.frombuffer(stored["data"], DTYPES[dtype]).reshape(stored["shape"])
                return file.get_tensor(key)

            return _pick(file.keys(), get, key, name)
    except (safetensors.SafetensorError, AttributeError) as error:
        raise UsageError(f"cannot be read: {error}") from None


def _pick(keys: Collection[str], get: Callable[[str], np.ndarray], key: str | None, name: str) -> Tensor:
    """A dense array, or a sparse tensor saved as KEY.shape, KEY.values and KEY.indices, or KEY.crows and KEY.cols."""
    sparse = {each.removesuffix(".shape") for each in keys if each.endswith(".shape")}
    names = list(dict.fromkeys(stem if (stem := each.rpartition(".")[0]) in sparse else each for each in keys))
    if key is None and len(names) != 1 and name not in names:
        raise UsageError(f"it holds {', '.join(names) or 'nothing'}; pick one with `key`, or FILE:KEY in a flag")
    key = key or (names[0] if len(names) == 1 else name)
    if key not in names and key not in keys:
        raise UsageError(unknown("key", key, names))
    if key not in sparse:
        return get(key)
    values, shape = get(f"{key}.values"), tuple(get(f"{key}.shape"))
    if f"{key}.indices" in keys:
        return Coo(get(f"{key}.indices"), values, shape)
    return Csr(get(f"{key}.crows"), get(f"{key}.cols"), values, shape)


def _from_scipy(path: Path, arrays: Mapping[str, np.ndarray]) -> Tensor:
    """CSR and COO are taken as they are, so that the shape check sees what the file holds."""
    layout, shape = arrays["format"].astype(str).item(), tuple(arrays["shape"])
    if layout == "csr" and len(shape) == 2:
        return Csr(arrays["indptr"], arrays["indices"], arrays["data"], shape)
    if layout == "coo":
        return Coo(
            arrays["coords"] if "coords" in arrays else np.stack([arrays["row"], arrays["col"]]), arrays["data"], shape
        )
    import scipy.sparse

    matrix = scipy.sparse.load_npz(path)
    if layout != "dia":
        matrix.check_format(full_check=True)
    entries = matrix.tocoo()
    order = np.lexsort(entries.coords[::-1])
    return Coo(np.stack(entries.coords)[:, order], entries.data[order], shape)


def npz_bytes(tensors: Mapping[str, Tensor]) -> bytes:
    """An .npz file of these tensors by name, in the form that `read_tensor` reads."""
    arrays = {name + part: array for name, tensor in tensors.items() for part, array in arrays_of(tensor).items()}
    arrays |= {f"{name}.shape": np.array(t.shape, np.int64) for name, t in tensors.items() if isinstance(t, Coo | Csr)}
    arrays = {name: each.view("V1") if each.dtype.name in FLOAT8 else each for name, each in arrays.items()}
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()

"""Named arrays as bytes: zlib around a line of JSON with the names, then each array as `.npy`."""

import io
import json
import zlib

import numpy as np

from podarki.analysis.experiment import Rows

# The quickest level: cheap games come by the million, and the higher levels save little more.
_COMPRESSION = 1


def pack(arrays: Rows) -> bytes:
    plain = io.BytesIO()
    plain.write(json.dumps(list(arrays)).encode() + b"\n")
    for array in arrays.values():
        np.save(plain, array, allow_pickle=False)
    return zlib.compress(plain.getbuffer(), _COMPRESSION)


def unpack(packed: bytes) -> Rows:
    """The inverse of `pack`. Damaged bytes fail zlib's checksum, with `zlib.error`."""
    plain = io.BytesIO(zlib.decompress(packed))
    return {name: np.load(plain, allow_pickle=False) for name in json.loads(plain.readline())}

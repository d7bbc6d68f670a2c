"""Rewrites gguf-blocks.json: random bytes of each type, and what PyPI's gguf reads them as.

pip install gguf numpy, then run it with no arguments.
"""

import base64
import json
from importlib.metadata import version
from pathlib import Path

import gguf
import numpy

TYPES = "F32 F16 BF16 Q8_0 Q4_0 Q4_1 Q5_0 Q5_1 Q2_K Q3_K Q4_K Q5_K Q6_K IQ4_NL IQ4_XS".split()
random = numpy.random.default_rng(0)


def finite_block(kind):
    """Random bytes set every bit of a block, which a quantiser's output need not."""
    while True:
        block = random.integers(0, 256, gguf.GGML_QUANT_SIZES[kind][1], dtype=numpy.uint8)
        with numpy.errstate(all="ignore"):
            if numpy.isfinite(gguf.dequantize(block, kind)).all():
                return block


def record(name):
    kind = gguf.GGMLQuantizationType[name]
    count = max(2, 128 // gguf.GGML_QUANT_SIZES[kind][0])
    blocks = numpy.concatenate([finite_block(kind) for _ in range(count)])
    weights = gguf.dequantize(blocks, kind).astype("<f4")
    bytes_, floats = (base64.b64encode(array.tobytes()).decode() for array in (blocks, weights))
    return {"id": kind.value, "bytes": bytes_, "float32": floats}


recording = {"gguf": version("gguf"), "types": {name: record(name) for name in TYPES}}
Path(__file__).with_name("gguf-blocks.json").write_text(json.dumps(recording, indent=2) + "\n")

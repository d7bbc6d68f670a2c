"""Replays a workload through native llguidance, as replay.ts does for the others. JSON in, JSON out."""

import ctypes
import json
import sys
from time import perf_counter_ns as now

from llguidance import LLMatcher, LLTokenizer, grammar_from

tokenizer_path, end_token = sys.argv[1], int(sys.argv[2])
with open(tokenizer_path, encoding="utf-8") as file:
    tokenizer_json = file.read()
start = now()
tokenizer = LLTokenizer(tokenizer_json, eos_token=end_token)
set_up = (now() - start) / 1000

mask = (ctypes.c_uint32 * ((tokenizer.vocab_size + 31) // 32))()
address, size = ctypes.addressof(mask), ctypes.sizeof(mask)


def replay(case):
    if case["kind"] == "gbnf":
        # Its GBNF converter is Python; timing that would not be timing the engine.
        try:
            grammar = grammar_from("gbnf", case["source"])
        except Exception:
            return None
        start = now()
    else:
        start = now()
        grammar = LLMatcher.grammar_from_json_schema(case["source"])
    matcher = LLMatcher(tokenizer, grammar, log_level=0)
    compute, consume = matcher.unsafe_compute_mask_ptr, matcher.consume_token
    compute(address, size)
    times = {"firstMask": (now() - start) / 1000, "instances": []}
    for tokens in case["instances"]:
        micros = []
        for token in tokens:
            before = now()
            compute(address, size)
            consumed = consume(token)
            micros.append((now() - before) / 1000)
            if not consumed or matcher.is_error():
                return None
        times["instances"].append(micros)
        matcher.reset()
    return times


json.dump({"setUp": set_up, "cases": [replay(case) for case in json.load(sys.stdin)]}, sys.stdout)

"""Replays cases through native llguidance, as serve.ts and replay.ts do for the others."""

import ctypes
import json
import sys
from time import perf_counter_ns as now

from llguidance import LLMatcher, LLTokenizer, grammar_from


def report(**progress):
    print(json.dumps(progress), flush=True)


def replay(case, tokenizer):
    mask = (ctypes.c_uint32 * ((tokenizer.vocab_size + 31) // 32))()
    address, size = ctypes.addressof(mask), ctypes.sizeof(mask)
    try:
        if case["kind"] == "gbnf":
            # Its converter from GBNF to Lark is Python; timing that would not be timing the engine.
            grammar = grammar_from("gbnf", case["source"])
            start = now()
        else:
            start = now()
            grammar = LLMatcher.grammar_from_json_schema(case["source"])
    except ValueError:
        return "refused"
    matcher = LLMatcher(tokenizer, grammar, log_level=0)
    if matcher.is_error():
        return "refused"

    compute, consume = matcher.unsafe_compute_mask_ptr, matcher.consume_token
    first_mask, instances = None, []
    for tokens in case["instances"]:
        micros = []
        for token in tokens:
            before = now()
            compute(address, size)
            if first_mask is None:
                first_mask = (now() - start) / 1000
            consumed = consume(token)
            micros.append((now() - before) / 1000)
            if not consumed or not mask[token >> 5] >> (token & 31) & 1:
                return "rejected"
        instances.append(micros)
        matcher.reset()
    return {"firstMask": first_mask, "instances": instances}


def main(tokenizer_path, end_token):
    cases = json.load(sys.stdin.buffer)
    with open(tokenizer_path, encoding="utf-8") as file:
        tokenizer_text = file.read()
    start = now()
    tokenizer = LLTokenizer(tokenizer_text, eos_token=int(end_token))
    report(setUp=(now() - start) / 1000)
    for case in cases:
        report(outcome=replay(case, tokenizer))


main(*sys.argv[1:])

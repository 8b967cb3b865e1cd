"""Read lines of "CONTRACT TYPE HEX", and print what the generated code makes of each stream."""

import importlib
import io
import json
import sys
from collections.abc import Callable

import pydantic
import shapes


def verdict(contract: str, name: str, stream: bytes) -> str:
    generated = importlib.import_module(contract)
    try:
        messages = list(generated.read_ndjson(io.BytesIO(stream), getattr(generated, f"decode_{name}")))
    except generated.VersionError as error:
        return f"version {json.dumps(str(error))}"
    except generated.WireError as error:
        return f"reject {json.dumps(str(error))}"
    return "\t".join(["accept", *map(getattr(generated, f"encode_{name}"), messages)])


def expect_refusal(kind: type[Exception], action: Callable[[], object]) -> None:
    try:
        action()
    except kind:
        return
    raise AssertionError("a fault got through")


def produce() -> None:
    assert shapes.encode_reply(shapes.ReplyOkFalse()) == '{"code":-1,"ok":false,"version":"2.1.0"}'
    assert shapes.Names(foo_bar=1, title=None).model_dump_json() == '{"fooBar":1}'
    assert shapes.Tree.model_validate_json('{"left":{"novel":1}}') == shapes.Tree(left=shapes.Tree())
    assert isinstance(shapes.decode_outcome('{"tools":["a"]}'), shapes.Tools)
    assert shapes.encode_outcome(shapes.Base(additional_properties={"tools": [], "novel": 1})) == '{"tools":[],"novel":1}'
    nested = shapes.ExprNeg(op="neg", of=shapes.ExprNumber(value=1))
    assert nested.model_dump() == {"of": {"op": "number", "value": 1}, "op": "neg"}
    expect_refusal(pydantic.ValidationError, lambda: shapes.Tree(novel=1))  # type: ignore[call-arg]
    expect_refusal(pydantic.ValidationError, lambda: shapes.Limits(count="5"))  # type: ignore[arg-type]
    expect_refusal(shapes.VersionError, lambda: shapes.Hello.model_validate_json('{"version":"3.0.0"}'))


def main() -> None:
    produce()
    for line in sys.stdin:
        contract, name, digits = line.split()
        print(verdict(contract, name, bytes.fromhex(digits)))


if __name__ == "__main__":
    main()

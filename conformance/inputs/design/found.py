"""The names of calls that a search has found. Each says all of its call, so `--case` makes it again with no search."""

import ast
import re
from contextlib import suppress
from dataclasses import replace

from ....backends.errors import UsageError
from ...files.case import Case
from ...spec.signature import Signature
from .calls import NNZ, Call, case_of
from .factors import Factor

FOUND = "found-"
_NAME = re.compile(rf"{FOUND}(\d+)-((?:\d+x?)*)(,.*)?")


def found_case(signature: Signature, factors: tuple[Factor, ...], call: Call) -> Case:
    """Such as `found-0-3x1728,values=mixed,alpha:0.37`: a form, its sizes, its levels, and other attributes."""
    form = signature.forms[call.form]
    words = [f"{FOUND}{call.form}-{'x'.join(str(call.sizes[symbol]) for symbol in form.symbols)}"]
    words += [f"{NNZ}:{call.sizes[NNZ]}"] if NNZ in call.sizes else []
    for factor in (each for each in factors if each.allowed[call.form]):
        plainest = factor.allowed[call.form][0]
        if (at := call.levels.get(factor.name, plainest)) != plainest:
            words.append(factor.levels[at].word)
    words += [f"{name}:{value}" for name, value in sorted(call.attrs.items())]
    return replace(case_of(signature, factors, call), name=",".join(words))


def case_named(signature: Signature, factors: tuple[Factor, ...], name: str) -> Case | None:
    parts = _NAME.fullmatch(name)
    if not parts or int(parts[1]) >= len(signature.forms):
        return None
    form, rest, levels = int(parts[1]), f"{parts[3] or ''},", {}
    for factor in factors:
        fitting = {factor.levels[at].word: at for at in factor.allowed[form] if f",{factor.levels[at].word}," in rest}
        levels |= {factor.name: fitting[max(fitting, key=len)]} if fitting else {}
    with suppress(ValueError, SyntaxError, UsageError):
        sizes = dict(zip(signature.forms[form].symbols, map(int, re.findall(r"\d+", parts[2])), strict=True))
        attrs = {key: ast.literal_eval(text) for key, text in re.findall(r",(\w+):([^,]+)", rest)}
        sizes |= {NNZ: int(attrs.pop(NNZ))} if NNZ in attrs else {}
        attrs = {key: signature.attribute(key, value, rounded=False) for key, value in attrs.items()}
        if (case := found_case(signature, factors, Call(form, sizes, levels, attrs=attrs))).name == name:
            return case
    return None

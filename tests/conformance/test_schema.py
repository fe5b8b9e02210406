import json

import jsonschema
import pytest
import yaml

from phi_run.conformance.files.casefile import case_files
from phi_run.conformance.files.schema import case_schema
from phi_run.conformance.inputs.suite import built_in_signatures

SIGNATURES = built_in_signatures()


def faults(document):
    """With the schema of its kernel alone, which is quick."""
    schema = case_schema([SIGNATURES.get(document["kernel"], SIGNATURES["add"])])
    return [error.message for error in jsonschema.Draft7Validator(schema).iter_errors(document)]


def test_every_shipped_case_file_conforms(root):
    for path in (path for path in case_files([root / "cases"]) if path.parent.name != "suites"):
        for document in yaml.load_all(path.read_text(), yaml.CSafeLoader):
            assert not faults(document), path


@pytest.mark.parametrize(
    "text",
    [
        "{kernel: nothing, cases: []}",
        "{kernel: softmax, dtypes: [bool], cases: []}",
        "{kernel: softmax, cases: [{inputs: {}}]}",
        *(
            f"{{kernel: pool2d, cases: [{{name: a, {fault}}}]}}"
            for fault in (
                *("inputs: {y: 1}", "inputs: {x: {shap: [1]}}", "inputs: {x: [one]}", "inputs: {x: {draw: odd}}"),
                *("attrs: {axis: 1}", "attrs: {strides: [0.5]}", "attrs: {pooling_type: min}", "attrs: {adaptive: 2}"),
                *("outputs: [dx]", "expect: {error: wrong}", "count: -1", "atrs: {}"),
            )
        ),
    ],
)
def test_a_mistake_is_found(text):
    assert faults(yaml.safe_load(text))


def test_list_writes_it_for_every_kernel(phi, tmp_path):
    assert phi("list", "--schema", "schema.json", "--backend", "cpu:numpy").code == 0
    schema = json.loads((tmp_path / "schema.json").read_text())
    assert schema["properties"]["kernel"]["enum"] == list(SIGNATURES)
    jsonschema.Draft7Validator.check_schema({**schema, "allOf": schema["allOf"][::40]})
    launch = {"number": 1, "inputs": {"x": {"file": "0.npy"}}, "outputs": {"out": {"file": "1.npy"}}}
    jsonschema.validate(
        {"kernel": "tanh", "cases": [{"name": 1, "count": 2, "launches": [launch]}]}, schema | {"allOf": [{}]}
    )

import jsonschema
import pytest
import yaml
from schema import schema_text

from earmark import load_config
from earmark._support.resources import PROJECT
from earmark._support.yaml_files import read_yaml


def test_the_schema_is_current_and_agrees_with_the_code():
    text = (PROJECT / "workflow/schemas/config.schema.yaml").read_text("utf-8")
    assert text == schema_text(), "run `make format`"
    for config in (load_config().values(), read_yaml(PROJECT / "config/miniature.yaml")):
        jsonschema.validate(config, yaml.safe_load(text))
    for kalman in ({"gate": -1}, {"gaet": 4}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"paper": {"kalman": kalman}}, yaml.safe_load(text))

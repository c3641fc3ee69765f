"""Whether what an earlier run found was found in the same way as it would be now."""

import hashlib
import secrets
from importlib.metadata import version

from earmark._support.resources import PACKAGE
from earmark._support.sources import content, imported
from earmark.models.spec import ModelLike, section_name
from earmark.registry import file_of
from earmark.survey.inventory import Search


def method_digest(search: Search) -> str:
    """A digest of the options, the weights, and all the code behind a stored file."""
    spec, weights, embedding = search.spec, search.spec.weights, search.embedding
    code = _code(*(each.source for each in (spec, embedding) if each))
    # To follow our own imports would take longer than the rest of a small rerun.
    code += content(*sorted(set(PACKAGE.rglob("*.py")).difference(PACKAGE.glob("study/**/*.py"))))
    model = spec.settings, embedding and embedding.settings, weights.model, weights.threshold
    digest = hashlib.sha256(
        ascii((version("earmark"), code, search.excerpt, search.threshold, model)).encode()
    )
    for name in sorted(weights.arrays):
        digest.update(weights.arrays[name].tobytes())
    return digest.hexdigest()


def descriptor_name(search: Search) -> str:
    """What cards share whose descriptors compare. A live function is known only by its name."""
    if not search.embedding:
        return ""
    source, settings = search.embedding.source, search.embedding.settings
    return f"{_code(source) if isinstance(source, str) else section_name(source)} {settings}"


def _code(*sources: ModelLike) -> str:
    """The functions' names, and a digest of all the code behind those that are a user's."""
    texts = [source for source in sources if isinstance(source, str)]
    if len(texts) < len(sources):  # a live function may depend on anything in its program
        return secrets.token_hex()
    names = [text.rpartition(":")[2] for text in texts]
    files = [file for file in map(file_of, texts) if not file.is_relative_to(PACKAGE)]
    return f"{names} {content(*sorted(imported(*files)))}"

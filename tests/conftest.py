import pytest
from browsers import browser, sound_card  # noqa: F401


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Keep the records of the tests' outputs out of the developer's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield

import pytest

from symagg.claims import attempt


@pytest.fixture(scope="session")
def rejects():
    """Asserts that a claim's own argument, run on a wrong variant, has a step that is shown to be false."""

    def run(id, /, **variant):
        result = attempt(id, **variant)
        assert result.rejected, str(result)
        assert result.verdict == "unknown"

    return run

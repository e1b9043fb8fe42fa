import sys

import pytest


@pytest.fixture(scope="package", autouse=True)
def bytecode_cache(tmp_path_factory):
    """Where Python is told to keep none, every start would compile the SDKs again, which triples its cost."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
        yield

import pytest

pytest.register_assert_rewrite("bot.testing.contracts.channel")

"""Rules that hold for every end-to-end test."""

import pytest

pytest.register_assert_rewrite("harness")

import harness  # noqa: E402 (the rewrite has to be registered first)


@pytest.fixture(autouse=True)
def scratch_directory(tmp_path, monkeypatch):
    """Starts each test in an empty directory, so relative outputs cannot collide."""
    monkeypatch.chdir(tmp_path)


def pytest_runtest_setup(item):
    if harness.SANITIZED and item.get_closest_marker("unsanitized"):
        pytest.skip("cannot run under sanitizers")


def pytest_terminal_summary(terminalreporter):
    """Names each skipped test, in the form that scripts/test collects."""
    for report in terminalreporter.stats.get("skipped", []):
        reason = report.longrepr[2].replace("Skipped: ", "", 1)
        terminalreporter.write_line(f"[  SKIPPED ] {report.nodeid}: {reason}")

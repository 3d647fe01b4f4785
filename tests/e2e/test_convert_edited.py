"""Google Benchmark's JSON after an edit or a paste."""

from harness import TESTDATA, cbench

PLAIN = (TESTDATA / "convert" / "google-new" / "plain.json").read_text()


def test_an_unknown_run_type_is_not_taken_for_an_aggregate():
    done = cbench("convert", input=PLAIN.replace('"iteration"', '"Iteration"', 1), status=1)
    assert 'is left out: its run_type is "Iteration"' in done.stderr


def test_a_markdown_fence():
    assert (cbench("convert", input=f"```json\n{PLAIN}```\n").stdout
            == cbench("convert", input=PLAIN).stdout)

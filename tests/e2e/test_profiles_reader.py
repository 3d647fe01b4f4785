"""The tests' own reader of profiles."""

import pytest

from harness import cbench, compile_program
from profiles import samples, total


@pytest.mark.unsanitized
def test_a_source_path_with_spaces(tmp_path):
    source = tmp_path / "my code" / "a b.c"
    source.parent.mkdir()
    source.write_text("#include <stdlib.h>\nvoid *volatile kept;\n"
                      "int main(void) { kept = malloc(10); return 0; }\n")
    cbench("exec", "-memprofile=mem.pb.gz", "-memprofilerate=1", compile_program(source, name="p"))
    assert total(samples("mem.pb.gz"), "alloc_objects", leaf="main") == 1

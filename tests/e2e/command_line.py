"""The commands and their flags, as the help gives them."""

import re

from harness import cbench

COMMANDS = ["ab", "stat", "exec", "convert", "report"]


def invocation(topic):
    """The words that start a command; the topic "flags" is the one that runs libraries."""
    return [] if topic == "flags" else [topic]


def flags_of(topic):
    flags = re.findall(r"^  (-\w+)", cbench("help", topic).stdout, re.M)
    assert len(flags) > 5
    return flags

"""A short way to say that something is refused, and in what words."""

import re

import pytest


def refused(words):
    """A context that must end in an error of a user's making, whose message holds `words`."""
    return pytest.raises((ValueError, OSError, TypeError), match=re.escape(words) or None)

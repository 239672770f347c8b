"""The book's public addresses, which all follow from one setting: MINIBOOK_REPOSITORY."""

import os
import re
from dataclasses import dataclass

SETTING = "MINIBOOK_REPOSITORY"
FOLDER = "notebooks"  # where an edition of the site keeps its notebooks and the package
BRANCH = "colab"  # Colab opens notebooks only from GitHub, so this branch has a copy of them


@dataclass(frozen=True)
class Address:
    site: str  # the root of an edition
    colab: str  # the same root, as Colab sees it


def public_address(language: str) -> Address | None:
    """Where the edition in `language` is published, or None if the setting is empty."""
    repository = os.environ.get(SETTING)
    if not repository:
        return None
    if not re.fullmatch(r"[\w-]+/[\w.-]+", repository, re.ASCII):
        raise ValueError(f"{SETTING} must be a GitHub repository as OWNER/NAME, not {repository!r}")
    owner, name = repository.split("/")
    host = f"{owner.lower()}.github.io"
    root = f"https://{host}" if name.lower() == host else f"https://{host}/{name}"
    edition = "" if language == "en" else f"/{language}"
    colab = f"https://colab.research.google.com/github/{repository}/blob/{BRANCH}"
    return Address(root + edition, colab + edition)

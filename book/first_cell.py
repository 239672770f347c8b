"""The first cell of a notebook that is handed out: it installs what the rest needs."""

import json

from book.address import FOLDER, Address
from book.catalogs import site_translator
from book.wheel import PROJECT, WHEEL

HUB = PROJECT["optional-dependencies"]["hub"]
# What a notebook's optional cells use beyond the package's own dependencies.
NEEDS: dict[str, list[str]] = {
    "12_subwords": ["tokenizers"],
    "13_search": ["transformers"],
    "15_word2vec": ["gensim"],
    "17_translation": ["sacrebleu"],
    "18_pretrained": [*HUB, "transformers"],
    "playground": PROJECT["optional-dependencies"]["onnx"],
}

# `%pip` would carry on after a failure, and may replace a library that the kernel has loaded.
CELL = """\
# {purpose}
import importlib.metadata
import os
import subprocess
import sys


def installed(name):
    return next((each.version for each in importlib.metadata.distributions(name=name)), None)


def install(*packages):
    keep = ["torch", "numpy", "pandas", "matplotlib", "ipywidgets"]
    pins = [f"{{name}}=={{installed(name)}}" for name in keep if installed(name)]
    pip = [sys.executable, "-m", "pip", "install", *packages, *pins]
    done = subprocess.run(pip, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stdout[-1000:] + done.stderr)
    importlib.invalidate_caches()


os.environ["MINIBOOK_LANGUAGE"] = "{language}"
if "google.colab" in sys.modules:
    from google.colab import output

    output.enable_custom_widget_manager()  # {sliders}
if installed("minibook") != "{version}":
{steps}"""


def first_cell(name: str, language: str, address: Address | None) -> str:
    """The code that prepares a kernel for the notebook `name`."""
    _ = site_translator(language)
    if address:
        steps = [f'    install("{address.site}/{FOLDER}/{WHEEL}")']
    else:
        advice = _(
            "This notebook needs the file {wheel}, from wherever you got the notebook. Put it in "
            "the same folder (on Colab, drag it into the Files panel), and run this cell again."
        ).format(wheel=WHEEL)
        steps = [
            f'    site = ""  # {_("the Download button of the site fills this in")}',
            f'    package = "{WHEEL}"',
            "    if not site and not os.path.exists(package):",
            f"        raise FileNotFoundError({json.dumps(advice, ensure_ascii=False)})",
            "    install(package if os.path.exists(package) else site + package)",
        ]
    if name in NEEDS:
        # Such a library may lag behind Python, which is no reason to lose the whole chapter.
        note = _("Could not install {names}. The cells that need it will be skipped.")
        note = note.format(names=", ".join(NEEDS[name]))
        steps += [
            "try:",
            f"    install({', '.join(map(json.dumps, NEEDS[name]))})",
            "except RuntimeError as error:",
            f"    print({json.dumps(note, ensure_ascii=False)}, str(error)[-200:], sep=os.linesep)",
        ]
    return CELL.format(
        purpose=_("Run this cell first. It installs the book's package, and keeps your PyTorch."),
        language=language,
        sliders=_("the sliders need it"),
        version=PROJECT["version"],
        steps="\n".join(steps),
    )

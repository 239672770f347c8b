"""Build language models from nothing, in PyTorch, on Korean and English text.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that
`minibook --help` does not wait for PyTorch.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""What a reader is told when a download or a library is out of reach."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from minibook import has_data, has_library


def test_a_skip_is_one_line_for_a_reader_and_an_error_in_a_test(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("MINIBOOK_DATA", str(tmp_path))
    for has, name in [(has_data, "tinyshakespeare.txt"), (has_library, "no_such_library")]:
        monkeypatch.delenv("IN_TEST", raising=False)
        assert not has(name)
        [line] = capsys.readouterr().out.splitlines()
        assert line.startswith(f"Skipped: this needs {name}")
        monkeypatch.setenv("IN_TEST", "1")
        with pytest.raises(RuntimeError, match=name):
            has(name)


CONFIG = b"""{"model_type": "gpt2", "vocab_size": 9, "n_positions": 8, "n_embd": 8, "n_head": 1,
"n_layer": 1}"""


class Hub(BaseHTTPRequestHandler):
    """Has a model's configuration, and answers for its other files with the server's `status`."""

    def do_HEAD(self):
        is_config = self.path.endswith("config.json")
        self.send_response(200 if is_config else self.server.status)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", "b" * 40)
        self.send_header("Content-Length", str(len(CONFIG)))
        if not is_config and self.server.status == 404:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONFIG)

    def log_message(self, *args):
        pass


@pytest.mark.peers
@pytest.mark.parametrize(
    "status, cause", [(403, "could not download tokenizer.json"), (404, "has no tokenizer.json")]
)
def test_a_refused_download_is_not_taken_for_a_missing_file(tmp_path, status, cause):
    def error(**settings):
        command = [sys.executable, "-m", "minibook", "generate", "someone/tiny"]
        settings |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path)}
        return subprocess.run(
            command, env=os.environ | settings, capture_output=True
        ).stderr.decode()

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.status = status
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        assert cause in error()
        hub.shutdown()
    assert cause in error(HF_HUB_OFFLINE="1")  # the cache remembers what the Hub does not have

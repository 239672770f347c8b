"""What `make` asks of Python and pip, on machines that this one stands in for."""

import sys
from types import SimpleNamespace

import pytest

from scripts import install


@pytest.fixture
def machine(monkeypatch):
    """A Linux machine with no NVIDIA card, which notes each command and runs none."""
    machine = SimpleNamespace(commands=[], failing=None, programs={})

    def run(command, **_):
        machine.commands.append(" ".join(command))
        return SimpleNamespace(returncode=int(machine.failing in command))

    monkeypatch.setattr(install.subprocess, "run", run)
    monkeypatch.setattr(install.shutil, "which", machine.programs.get)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(sys, "version", "3.15.1 (main)")
    return machine


@pytest.mark.parametrize("version", ["3.9", "3.12", "3.16"])
def test_another_python_is_refused_before_anything_is_made(machine, monkeypatch, tmp_path, version):
    monkeypatch.setattr(sys, "version", f"{version}.0 (main)")
    with pytest.raises(SystemExit, match=f"3.13 to 3.15, not {version}: name another"):
        install.install(tmp_path, None)
    assert machine.commands == []


def test_the_checks_need_a_python_that_onnxruntime_has_a_wheel_for(machine, tmp_path):
    with pytest.raises(SystemExit, match="3.13 to 3.14, not 3.15"):
        install.install(tmp_path, "dev")


def test_an_environment_is_judged_by_its_own_python(machine, monkeypatch, tmp_path):
    (tmp_path / "pyvenv.cfg").write_text("home = bin\nversion = 3.10.4\n")
    with pytest.raises(SystemExit, match="not 3.10: delete"):
        install.install(tmp_path, None)
    (tmp_path / "pyvenv.cfg").write_text("version_info = 3.13.0\n")  # as uv writes it
    monkeypatch.setattr(sys, "version", "3.9.6 (default)")
    install.install(tmp_path, "lab")
    assert machine.commands[-1].endswith("--editable .[lab]")


@pytest.mark.parametrize("failing", [None, install.CPU_INDEX])
def test_the_cpu_build_is_tried_first(machine, tmp_path, capsys, failing):
    machine.failing = failing
    install.install(tmp_path, None)
    _, torch, rest = machine.commands
    assert install.CPU_INDEX in torch and "--index-url" not in rest
    assert ("out of reach" in capsys.readouterr().err) == bool(failing)


def test_an_nvidia_card_gets_the_usual_build(machine, tmp_path):
    machine.programs["nvidia-smi"] = "nvidia-smi"
    install.install(tmp_path, None)
    assert not any("--index-url" in command for command in machine.commands)

# SPDX-License-Identifier: GPL-2.0-or-later
"""strata check, on a machine whose Slurm and Strata do not belong together."""
import os
import re
import shutil
import subprocess

import pytest

from cluster import SLURM, STRATA
from test_command import SOUND, strata, write

OWN = subprocess.check_output([SLURM / "sbin/slurmctld", "-V"], text=True).split()[1]
NEXT = re.sub(r"\d+$", lambda micro: str(int(micro[0]) + 1), OWN)


@pytest.fixture(name="plugins")
def copy_of_plugins(tmp_path):
    plugins = shutil.copytree(STRATA, tmp_path / "plugins")
    write(tmp_path, {name: text.replace(str(STRATA), str(plugins)) for name, text in SOUND.items()})
    return plugins


def check(folder, **variables):
    return strata("check", folder, env=os.environ | variables)


def test_plugins_for_the_installed_slurm_pass(plugins):
    assert check(plugins.parent) == (0, "0 errors, 0 warnings\n")


def test_plugins_for_another_slurm_are_an_error(plugins):
    library, other = plugins / "libstrata.so", f"23{OWN[2:]}"
    library.write_bytes(library.read_bytes().replace(f"for Slurm {OWN}".encode(),
                                                     f"for Slurm {other}".encode()))
    status, output = check(plugins.parent)
    assert status == 1 and output.count(f"build Strata for Slurm {OWN} ") == 2
    for daemon in ("slurmctld", "slurmd"):
        assert f"built for Slurm {other}, but {SLURM}/sbin/{daemon} is {OWN} " in output


@pytest.mark.parametrize("daemon, name", [("slurmctld", "slurm"), ("slurmd", "slurm-wlm")])
def test_a_point_release_in_another_prefix_is_found_on_the_path(plugins, tmp_path, daemon, name):
    (tmp_path / daemon).write_text(f"#!/bin/sh\necho {name} {NEXT}\n")
    (tmp_path / daemon).chmod(0o755)
    status, output = check(tmp_path, PATH=str(tmp_path))
    assert status == 1 and output.endswith("\n1 error, 0 warnings\n")
    assert f"{plugins} were built for Slurm {OWN}, but {tmp_path}/{daemon} is {NEXT} " in output


@pytest.mark.parametrize("plugin, line, package", [
    ("job_submit", "", "slurm-strata"),
    ("prep", "PrEpPlugins=prep/script,prep/strata\n", "slurm-strata-slurmd"),
    ("prep", "", None),
])
def test_a_missing_package_is_named(plugins, tmp_path, plugin, line, package):
    (plugins / f"{plugin}_strata.so").unlink()
    with (tmp_path / "slurm.conf").open("a") as conf:
        conf.write(line)
    assert re.findall(r"install the package (\S+)", check(tmp_path)[1]) == [package] * bool(package)


def test_no_command_calls_the_library_of_another_series(plugins, tmp_path):
    subprocess.run(["cc", "-shared", "-xc", "-o", tmp_path / "other.so", "-"], check=True,
                   input=b"long slurm_api_version(void) { return 99 << 16; }")
    preload = {"LD_PRELOAD": f"{os.environ.get('STRATA_PRELOAD', '')} {tmp_path}/other.so"}
    message = f"built for Slurm {OWN}, and another series of Slurm is installed"
    status, output = check(tmp_path, **preload)
    assert status == 1 and message in output
    status, output = strata("limit", "power/hall", "100", env=os.environ | preload)
    assert status == 1 and message in output

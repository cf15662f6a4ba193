# SPDX-License-Identifier: GPL-2.0-or-later
"""Each way to install Strata, outside the checkout, runs a job under a cap on a real slurmctld."""
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from cluster import SLURM, STOCK, TOP, Cluster, wait_for

SOURCE, BUILD, TARBALL = (Path(os.environ[f"STRATA_{name}"])
                          for name in ("SLURM_SOURCE", "SLURM_BUILD", "TARBALL"))
VERSION = re.search(r"Version:\s*(\S+)", (SOURCE / "META").read_text())[1]
NOBODY = "setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME=$PWD TMPDIR=$PWD"
POWER = """\
- resource: power
  mode: MODE_3
  variables: [{name: full_node, value: 600}]
  layers: [{layer_name: hall, nodes: ALL, count: 1000}]
"""


def attempt(command, folder="/"):
    return subprocess.run(command, shell=True, cwd=folder, text=True, timeout=1800,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def run(command, folder="/"):
    result = attempt(command, folder)
    assert not result.returncode, f"{command}\n{result.stdout[-6000:]}"
    return result.stdout


@pytest.fixture(name="folder")
def scratch_machine():
    """What is installed goes into overlays, in the mount namespace of auxdir/isolate."""
    assert os.environ.get("STRATA_ISOLATED") == "yes"
    with tempfile.TemporaryDirectory() as name:
        run(f"mount -t tmpfs -o mode=1777 scratch {name}")
        try:
            for top in ("usr", "var", "etc"):
                run(f"mkdir {top} {top}.work && mount -t overlay overlay "
                    f"-o lowerdir=/{top},upperdir=$PWD/{top},workdir=$PWD/{top}.work /{top}", name)
            run(f"{NOBODY} mkdir work", name)
            yield Path(name, "work")
        finally:
            attempt(f"umount --lazy /usr /var /etc {name}")


@contextmanager
def controller(prefix, plugins, stock):
    cluster = Cluster(nodes="n[1-2]", prefix=Path(prefix), files={
        "strata-resources.yaml": POWER, "plugstack.conf": f"required {plugins}/spank_strata.so\n",
    }, settings={"PluginDir": f"{plugins}:{stock}", "PrEpPlugins": "prep/script,prep/strata"})
    try:
        cluster.write_config()
        assert cluster.run("strata check --strict") == "0 errors, 0 warnings\n"
        assert shutil.which("strata", path=cluster.env["PATH"]) == f"{prefix}/bin/strata"
        (cluster.folder / "jobs").write_text("Submit|ElapsedRaw|NNodes\n1|60|1\n")
        assert re.search(r"(?m)^Jobs +1$", cluster.run("strata simulate --jobs jobs"))
        cluster.start_services()
        cluster.start_controller()
        assert f"{plugins}/libstrata.so" in Path(f"/proc/{cluster.pid()}/maps").read_text()
        yield cluster
    finally:
        print(cluster.log(), cluster.log("spool/n1"))
        cluster.stop()


def start_nodes(cluster):
    for node in ("n1", "n2"):
        cluster.start_node(node)
    wait_for(lambda: cluster.run("sinfo -h -o %t") == "idle\n", "the nodes")


def run_the_main_job(cluster):
    first = cluster.start_job("--resources=power:full_node")
    second = cluster.submit("--resources=power:full_node -o out", "srun echo ran")
    assert cluster.waits(second) == "Licenses"
    assert "needs 600 of power in layer hall" in cluster.run(f"strata why {second}")
    cluster.cancel(first)
    cluster.wait_state(second, "COMPLETED")
    assert (cluster.folder / "out").read_text() == "ran\n"


def use_packages(plugins, stock, remove):
    """The controller's package goes before the nodes start, and theirs before a last login."""
    with controller("/usr", plugins, stock) as cluster:
        run(f"{remove} slurm-strata")
        assert not Path(plugins, "job_submit_strata.so").exists()
        start_nodes(cluster)
        run(f"{plugins}/strata_restore 2>&1 | grep 'slurmd runs this'")
        run_the_main_job(cluster)
        run(f"{remove} slurm-strata-slurmd")
        assert not Path(plugins, "prep_strata.so").exists()
        job = cluster.submit("--hold --resources=power:full_node --tight=no")
        assert "power" in cluster.job(job)["Licenses"] and "hall" in cluster.run("strata show")


def make_packages(folder, kind, slurm):
    run(f"{NOBODY} tar xz <{shlex.quote(str(TARBALL))}", folder)
    run(f"{NOBODY} slurm-strata-*/auxdir/package {kind} {slurm} --output=made", folder)


def slurms_files(root, stock):
    """Links to the Slurm that was built for the tests, where its packages would have it."""
    for path, target in ((stock, STOCK), ("/usr/sbin/slurmctld", SLURM / "sbin/slurmctld")):
        run(f"mkdir -p {root}{Path(path).parent} && ln -sfT {target} {root}{path}")


def test_the_rpms(folder):
    run(f"tar -C {SOURCE.parent} -cf slurm.tar {SOURCE.name}", folder)
    make_packages(folder, "rpm", "slurm.tar")
    assert " 0 errors, " in run(f"rpmlint -r {TOP}/testsuite/install/rpmlintrc made/*.rpm", folder)
    assert all(f".slurm{VERSION}." in path.name for path in folder.glob("made/*"))

    # Debian's RPM database is empty, so the stand-in for Slurm provides the libraries too.
    libraries = re.findall(r"(?m)^(?:lib|ld-|rtld).*", run("rpm -qpR made/*.rpm", folder))
    for name, version in (("same", VERSION), ("next", f"{VERSION}9")):
        (folder / "spec").write_text(
            f"Name: slurm\nVersion: {version}\nRelease: 1.el9\nSummary: s\nLicense: l\n"
            f"Provides: {' '.join(libraries)}\n%description\n%files\n")
        run(f"rpmbuild -bb -D '_topdir {folder}/top' -D '_rpmdir {folder}' "
            f"-D '_build_name_fmt {name}.rpm' spec", folder)
    rpm, needed = f"rpm --dbpath {folder}/db", f"slurm = {VERSION} is needed by"
    assert needed in attempt(f"{rpm} -U next.rpm made/*.rpm", folder).stdout
    run(f"{rpm} -U same.rpm made/*.rpm", folder)
    assert needed in attempt(f"{rpm} -U next.rpm", folder).stdout
    slurms_files("", "/usr/lib64/slurm")
    use_packages("/usr/lib64/slurm-strata", "/usr/lib64/slurm", f"{rpm} -e")


def test_the_debs(folder, monkeypatch):
    # As Ubuntu and Enterprise Linux link.
    monkeypatch.setenv("DEB_LDFLAGS_APPEND", "-Wl,-Bsymbolic-functions -Wl,-z,now")
    run(f"cp -a {SOURCE} slurm && chown -R nobody slurm", folder)
    make_packages(folder, "deb", "slurm")
    run(f"{NOBODY} lintian --fail-on error made/*.deb", folder)
    assert all(f"+slurm{VERSION}." in path.name for path in folder.glob("made/*"))

    family, own = re.match(r"(\S+) \((.*)\)", (SOURCE / "debian/changelog").read_text()).groups()
    package, plugins = {"slurm-wlm": ("slurm-wlm-basic-plugins", "slurm-wlm"),
                        "slurm-smd": ("slurm-smd", "slurm")}[family]
    stock = f"/usr/lib/{run('dpkg-architecture -qDEB_HOST_MULTIARCH').strip()}/{plugins}"
    slurms_files(folder / "root", stock)
    (folder / "root/DEBIAN").mkdir()
    for name, version in (("same", own), ("next", f"{own}+security1")):
        (folder / "root/DEBIAN/control").write_text(
            f"Package: {package}\nVersion: {version}\nArchitecture: all\n"
            "Maintainer: m\nDescription: d\n")
        run(f"dpkg-deb --build root {name}.deb", folder)
    install = "apt-get -y install"
    assert f"{package} (= {own})" in attempt(f"{install} ./next.deb ./made/*.deb", folder).stdout
    run(f"{install} ./same.deb ./made/*.deb", folder)
    assert attempt(f"{install} ./next.deb", folder).returncode
    assert run(f"dpkg-query -W -f '${{Version}}' {package}") == own
    use_packages("/usr/lib/slurm-strata", stock, "apt-get -y remove")


@pytest.mark.parametrize("get", [
    f"mkdir source && tar -C source --strip-components=1 -xf {TARBALL}",
    f"git -c safe.directory='*' clone file://{TOP} source && autoreconf --install source",
], ids=["tarball", "git"])
def test_from_source(folder, get):
    run(get, folder)
    run(f"./configure --with-slurm-source={SOURCE} --with-slurm-build={BUILD} "
        f"--with-slurm-prefix={SLURM} && make -j$(nproc) install", folder / "source")
    shutil.rmtree(folder / "source")
    with controller("/usr/local", "/usr/local/lib/slurm-strata", STOCK) as cluster:
        start_nodes(cluster)
        run_the_main_job(cluster)


@pytest.mark.parametrize("words, message", [
    ("rpm", "Usage: "),
    ("rpm nothing.tar", "nothing.tar is neither a folder nor a tarball"),
    ("deb .", ". is not Slurm's source"),
    (f"deb {SOURCE} --slurm-prefix=opt", "take a full path"),
], ids=["usage", "no file", "no Slurm", "no path"])
def test_a_slip_is_named_and_leaves_nothing(tmp_path, words, message):
    (tmp_path / "here").mkdir()
    result = attempt(f"TMPDIR={tmp_path} {TOP}/auxdir/package {words}", tmp_path / "here")
    assert result.returncode and message in result.stdout
    assert list(tmp_path.rglob("*")) == [tmp_path / "here"]

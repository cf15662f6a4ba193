# SPDX-License-Identifier: GPL-2.0-or-later
"""Loading, reconfiguring, and switching Strata on and off."""
import os
import shutil
import signal
import subprocess
import time

import pytest

from cluster import SLURM, STOCK, STRATA, TOP, Refused, preloaded, wait_for
from sites import BLOCKS, POWER, RESOURCES, SEATS, TREE, site


def test_every_fault_is_reported_before_the_controller_stops(make_cluster):
    with pytest.raises(Refused) as refusal:
        make_cluster(**site(resources=POWER.replace("count: 500", "cuont: 500"),
                            files={"topology.conf": TREE + "SwitchName=x Switches=y\n"}))
    assert "topology.conf:4: error: switch x lists y, which is not defined" in str(refusal.value)
    assert 'resources.yaml:7: error: unknown key "cuont" in a layer; did you mean count?' in str(
        refusal.value)


def test_unknown_nodes_load_with_a_warning(make_cluster):
    cluster = make_cluster(**site(nodes="node[01-06]"))
    assert "topology.conf:2: warning: Slurm does not know node[07-08]" in cluster.log()
    assert "resources.yaml:6: warning: Slurm does not know node[07-08]" in cluster.log()
    assert len(cluster.nodes_of(cluster.submit("-N5 --resources=power:full"))) == 5


def test_resource_that_is_also_a_licence_is_refused(make_cluster):
    with pytest.raises(Refused, match="power is also in slurm.conf's Licenses"):
        make_cluster(**site(settings={"Licenses": "power:5"}))


@pytest.mark.parametrize("broken, message", [
    ("select_cons_tres.so", "its select plugin did not load"),
    ("topology_tree.so", "Slurm's own plugin is serving topology default"),
    ("job_submit_strata.so", "job_submit"),
])
def test_falling_through_to_stock_stops_the_controller(make_cluster, tmp_path, broken, message):
    plugins = shutil.copytree(STRATA, tmp_path / "plugins")
    (plugins / broken).write_text("not a plugin")
    with pytest.raises(Refused, match=f"fatal: .*{message}"):
        make_cluster(**site(settings={"PluginDir": f"{plugins}:{STOCK}"}))


@pytest.mark.parametrize("settings, message", [
    ({"PluginDir": f"{STOCK}:{STRATA}"}, "put Strata's folder first"),
    ({"JobSubmitPlugins": ""}, "add strata to JobSubmitPlugins"),
])
def test_wrong_settings_stop_the_controller(make_cluster, settings, message):
    with pytest.raises(Refused, match=message):
        make_cluster(**site(settings=settings))


@pytest.mark.parametrize("how", ["restart", "sighup", "scontrol"])
def test_changes_take_effect_and_jobs_keep_their_charges(make_cluster, how):
    cluster = make_cluster(**site())
    cluster.start_job("-N3 -w node[01-03] --resources=power:full,link:2,seat:1")
    before = cluster.used()
    waiting = cluster.submit("-N3 --resources=power:full")
    assert cluster.waits(waiting) == "Licenses"
    cluster.files["resources.yaml"] = RESOURCES.replace("500", "600")
    cluster.files["topology.conf"] = TREE.replace("top", "spine")
    if how == "restart":
        cluster.restart()
    elif how == "scontrol":
        assert cluster.reconfigure()
    else:
        cluster.write_config()
        os.kill(cluster.pid(), signal.SIGHUP)
    assert cluster.nodes_of(waiting) == ["node05", "node06", "node07"]
    assert cluster.used() == before | {"power/r2": 300, "power/hall": 600}
    assert "SwitchName=spine" in cluster.run("scontrol show topology")
    assert "power" not in cluster.run("scontrol show config").split("Licenses")[1].split("\n")[0]


def test_failed_reconfigure_keeps_the_configuration_and_the_ledger(make_cluster):
    cluster = make_cluster(**site())
    cluster.start_job("-N3 --resources=power:full")
    before, pid = cluster.layers(), cluster.pid()
    cluster.files["topology.conf"] = "SwitchName=a Switches=a\n"
    assert not cluster.reconfigure()
    assert (cluster.layers(), cluster.pid()) == (before, pid)
    assert cluster.waits(cluster.submit("-N3 --resources=power:full")) == "Licenses"


@pytest.mark.parametrize("topology", ["tree", "block", None])
def test_jobs_survive_the_switch_to_strata_and_back(make_cluster, topology):
    cluster = make_cluster(**site(topology, resources=None, strata=False))
    script = "until [ -e done ]; do sleep 0.2; done"
    old = cluster.start_job("--exclusive -N4", script)
    cluster.strata = True
    cluster.files["resources.yaml"] = POWER
    cluster.restart()
    new = cluster.start_job("--exclusive -N3 --resources=power:full", script)
    assert not set(cluster.nodes_of(old)) & set(cluster.nodes_of(new))
    cluster.strata = False
    cluster.restart()
    assert [cluster.job(job)["State"] for job in (old, new)] == ["RUNNING"] * 2
    (cluster.folder / "done").touch()
    for job in (old, new):
        cluster.wait_state(job, "COMPLETED")


@pytest.mark.parametrize("plugin", [None, "tree", "block"])
def test_topology_yaml_is_read_in_place_of_topology_conf(make_cluster, plugin):
    yaml = """\
- topology: plain
  flat: true
- topology: pairs
  cluster_default: true
  block:
    block_sizes: [2, 4]
    blocks: [{block: p, nodes: "node[01-02]"}, {block: q, nodes: "node[07-08]"}]
"""
    cluster = make_cluster(topology=plugin, files={"topology.conf": BLOCKS, "topology.yaml": yaml})
    assert cluster.nodes_of(cluster.submit("-N4")) == ["node01", "node02", "node07", "node08"]
    assert "BlockName=q BlockIndex=1 Nodes=node[07-08]" in cluster.run("scontrol show topology")


def test_crash_keeps_every_charge_in_its_layer(make_cluster):
    cluster = make_cluster(**site())
    first = cluster.start_job("-w node01 --resources=seat:2")
    cluster.start_job("-w node02 --resources=seat:2,power:5,link:1")
    cluster.cancel(first)
    expected = {"seat/campus": 2, "power/r1": 5, "power/hall": 5, "link/r1": 1, "link/core": 1}
    cluster.wait_used(expected)
    cluster.wait_until_saved()
    cluster.restart(signal.SIGKILL)
    assert cluster.used() == expected


def test_backup_takes_over_the_charges(make_cluster):
    cluster = make_cluster(**site(backup=True))
    first = cluster.start_job("-w node01 --resources=seat:2")
    cluster.start_job("-N3 -w node[02-04] --resources=seat:2,power:full")
    cluster.cancel(first)
    expected = {"seat/campus": 2, "power/r1": 300, "power/hall": 300}
    cluster.wait_used(expected)
    cluster.wait_until_saved()
    cluster.start_backup()
    cluster.files["resources.yaml"] = RESOURCES.replace("500", "400")
    cluster.write_config()
    cluster.stop_controller(signal.SIGKILL)
    wait_for(lambda: "Running as primary" in cluster.log("backup"), "the takeover")
    assert cluster.used() == expected
    assert cluster.layers()["power/hall"] == (400, 300)


def test_backup_reads_the_files_at_each_takeover(make_cluster):
    def take_over(count):
        cluster.stop_controller()
        wait_for(lambda: cluster.log("backup").count("Running as primary") == count, "the takeover")

    cluster = make_cluster(**site(backup=True))
    cluster.start_backup()
    take_over(1)
    cluster.start_job("-w node01 --resources=power:300")
    cluster.hand_back()
    cluster.files["resources.yaml"] = RESOURCES.replace("500", "400")
    cluster.write_config()
    take_over(2)
    assert cluster.layers()["power/hall"] == (400, 300)
    cluster.children["node05"].kill()  # The backup would ask it to register only after a minute.
    cluster.children["node05"].wait()
    cluster.start_node("node05")
    waiting = cluster.submit("-w node05 --resources=power:200")
    wait_for(lambda: cluster.job(waiting)["Reason"] == "Licenses", "the cap to hold the job")


def test_lowered_cap_keeps_jobs_and_starts_nothing(make_cluster):
    cluster = make_cluster(**site())
    running = cluster.start_job("-N3 -w node[01-03] --resources=power:full")
    cluster.files["resources.yaml"] = RESOURCES.replace("500", "200")
    assert cluster.reconfigure()
    assert cluster.layers()["power/hall"] == (200, 300)
    assert "hold 300 of power in layer hall, over its capacity of 200" in cluster.log()
    assert cluster.waits(waiting := cluster.submit("--resources=power:1")) == "Licenses"
    assert cluster.job(running)["State"] == "RUNNING"
    cluster.cancel(running)
    cluster.nodes_of(waiting)


def test_vanished_resource_holds_its_jobs_and_loses_nothing(make_cluster):
    cluster = make_cluster(**site())
    cluster.start_job("-N3 --resources=power:full")
    waiting = cluster.submit("-N3 --resources=power:full")
    cluster.files["resources.yaml"] = SEATS
    assert cluster.reconfigure()
    assert cluster.job(waiting)["Priority"].strip("0.") == ""
    assert "power is no longer configured" in cluster.comment(waiting)
    assert "no resource or licence" in cluster.attempt("sbatch -L power --wrap true").stderr
    cluster.start_job("-N8")
    cluster.files["resources.yaml"] = RESOURCES
    assert cluster.reconfigure()
    cluster.run(f"scontrol release {waiting}")
    assert cluster.used()["power/hall"] == 300
    wait_for(lambda: cluster.waits(waiting) == "Licenses", "the job to wait for power")


def test_plugins_export_only_their_entry_points():
    hooks = ("init", "fini", "plugin_", "select_p_", "topology_p_", "job_submit", "job_modify",
             "supports_exclusive_topo", "slurm_spank_", "spank_plugin_", "prep_p_")
    libraries = {
        "libstrata.so": ("strata_", "part_list", "idle_node_bitmap"),
        "libstrata_replay.so": ("bind", "connect", "gethostname", "pthread_cond_timedwait", "time",
                                "getpwnam_r", "strata_is_replayed")}
    for plugin in STRATA.glob("*.so"):
        names = subprocess.check_output(["nm", "-D", "--defined-only", "-j", plugin], text=True)
        allowed = libraries.get(plugin.name, hooks)
        assert names and all(name.startswith(allowed) for name in names.split()), plugin


def test_program_built_on_libslurm_still_works(make_cluster, tmp_path):
    """Such a program loads the plugins with only Slurm's public names in reach."""
    subprocess.run(["cc", "-o", tmp_path / "client", TOP / "testsuite/live/client.c",
                    f"-I{SLURM}/include", f"-L{SLURM}/lib", f"-Wl,-rpath,{SLURM}/lib", "-lslurm"],
                   check=True)
    cluster = make_cluster(**site())
    cluster.start_job("--resources=power:1")
    assert cluster.run(str(tmp_path / "client")) == "8 nodes, 1 jobs, a topology\n"


def test_requests_outlast_a_roll_back_that_lists_them_as_licences(make_cluster):
    cluster = make_cluster(**site(resources=POWER))
    cluster.start_job("-N3 --resources=power:full")
    waiting = cluster.submit("--hold -N3 --resources=power:full")
    before = cluster.used()
    cluster.strata = False
    del cluster.files["resources.yaml"]
    cluster.settings = {"Licenses": "power:1000000"}
    cluster.restart()
    cluster.strata, cluster.settings, cluster.files["resources.yaml"] = True, {}, POWER
    cluster.restart()
    assert (cluster.used(), cluster.job(waiting)["Licenses"]) == (before, "power:100")


def test_bf_licenses_with_many_layers_keeps_plans_reservations_and_rows(make_cluster):
    layers = [(f"n{i:02}", f"n{i:02}", 100) for i in range(40)] + [("hall", "n[00-39]", 1000)]
    cluster = make_cluster(nodes="n[00-39]", slurmd=False, settings={
        "SchedulerParameters": "bf_interval=1,batch_sched_delay=0,bf_licenses",
        "Licenses": "cad:1"},
        files={"resources.yaml": "- resource: power\n  mode: MODE_3\n  layers:\n" + "".join(
            f'  - {{layer_name: {name}, nodes: ["{nodes}"], count: {count}}}\n'
            for name, nodes, count in layers)})
    holder = cluster.start_job("-t30 -N6 -L power:100,cad")
    for options in ("-N5 -L power:100", "-L cad"):
        waiting = cluster.submit(options)
        assert cluster.expected_start(waiting) == pytest.approx(cluster.end_of(holder), abs=60)
    cluster.run("scontrol create reservation starttime=now duration=600 users=daemon "
                "flags=any_nodes licenses=power/hall:300")
    cluster.restart()
    assert "power/hall:300" in cluster.run("scontrol show reservation")
    assert cluster.layers()["power/hall"] == (1000, 600)
    assert cluster.layers()["strata/bf_licenses"][1] == 0
    assert cluster.attempt("sbatch -L strata/bf_licenses --wrap=true").returncode


def test_the_plugstack_line_suits_every_slurm(make_cluster):
    line = f"required {STRATA}/spank_strata.so\n"
    cluster = make_cluster(**site(resources=POWER, files={"plugstack.conf": line}))
    cluster.start_job("-w node01 --resources=power:full")
    assert cluster.run("srun -w node05 --resources=power:10 echo ran") == "ran\n"
    cluster.wait_used({"power/r1": 100, "power/hall": 100})


def test_its_threads_wake_once_a_second(make_cluster, tmp_path):
    """Waits are counted, since one that is over already causes no switch of context."""
    waits, since = tmp_path / "waits", time.monotonic()
    make_cluster(**site(slurmd=False),
                 daemon_env=preloaded("count_waits", tmp_path) | {"STRATA_WAITS": str(waits)})
    wait_for(lambda: waits.exists() and waits.stat().st_size > 3 * 6, "six turns of each thread")
    assert waits.stat().st_size <= 3 * (time.monotonic() - since + 2)

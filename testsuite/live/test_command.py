# SPDX-License-Identifier: GPL-2.0-or-later
"""The strata command on files alone."""
import csv
import json
import os
import pty
import re
import resource
import subprocess
from xml.etree import ElementTree

import pytest

from cluster import MODE_3_FILE, PREFIX, STOCK, STRATA, TOP, VERSION
from sites import BLOCKS, POWER, TREE

EXAMPLE = TOP / "doc/example"
SETTINGS = (f"PluginDir={STRATA}:{STOCK}\nJobSubmitPlugins=lua,strata\n"
            "TopologyPlugin=topology/tree\nNodeName=DEFAULT CPUs=4\nNodeName=node[01-08]\n")
SOUND = {"slurm.conf": SETTINGS, "topology.conf": TREE, MODE_3_FILE: POWER,
         "plugstack.conf": f"required {STRATA}/spank_strata.so\n"}


def strata(*words, **options):
    result = subprocess.run([PREFIX / "bin/strata", *map(str, words)], text=True, timeout=60,
                            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options)
    return result.returncode, result.stdout


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("name", ["check", "show", "why", "place", "limit", "simulate", "fit"])
def test_help_and_usage(name):
    status, text = strata(name, "--help")
    assert status == 0 and f"Usage: strata {name}" in text and "--json" in text
    assert strata(name, "--nonsense")[0] == 2


@pytest.mark.parametrize("words", ["", "frob", "why", "why 1_x", "why 1+",
                                   "show --depth 0", "show --jobs --depth 1",
                                   "place", "place -N0",
                                   "place -N4-2", "show --svg --json", "show x", "check --svg",
                                   "place -N1 --c .", "place -N1 --t x", "show -N1",
                                   "why --shed 1", "limit --list --step 1"])
def test_wrong_usage(words):
    assert strata(*words.split())[0] == 2


def test_sound_folder(tmp_path):
    assert strata("check", "--strict", write(tmp_path, SOUND)) == (0, "0 errors, 0 warnings\n")
    assert strata("check", "--strict", EXAMPLE)[0] == 0
    own = {"SLURM_CONF": f"{tmp_path}/slurm.conf"}
    assert "would stop on this file" in strata("check", env=own)[1]
    write(tmp_path, {"slurm.conf": f"{SETTINGS}ClusterName=a\nSlurmctldHost=localhost\n"})
    assert strata("check", env=own)[0] == 0


@pytest.mark.parametrize("name, text, status, message", [
    ("slurm.conf", SETTINGS.replace(f"{STRATA}:{STOCK}", f"{STOCK}:{STRATA}"), 1, ":1: error: Plu"),
    ("slurm.conf", SETTINGS.replace(f":{STOCK}", ""), 1, ":1: error: PluginDir"),
    ("slurm.conf", SETTINGS.replace(",strata", ""), 1, ":2: error: JobSubmitPlugins"),
    ("slurm.conf", SETTINGS + "SelectType=select/linear\n", 1, ":6: error: .*cons_tres"),
    ("slurm.conf", SETTINGS + "Licenses=cad:1,power:2\n", 1,
     "resources.yaml:1: error: power is also in slurm.conf's Licenses"),
    ("slurm.conf", SETTINGS.replace("TopologyP", "#"), 0, "topology.conf is not in use"),
    ("slurm.conf", SETTINGS.replace("08", "09"), 0, "no switch has node09.*|no layer .* node09"),
    ("slurm.conf", SETTINGS.replace("08", "07"), 0, "does not know node08"),
    ("topology.conf", BLOCKS, 1, "topology.conf:1: error"),
    ("topology.conf", TREE + "SwitchName=x Switches=y\nSwitchName=y Switches=x\n", 1, "x.*y"),
    (MODE_3_FILE, "# nothing\n", 1, "resources.yaml:1: error: the file is empty"),
    (MODE_3_FILE, "[]\n", 0, "nothing is capped"),
    (MODE_3_FILE, POWER.replace("500", "1k"), 1, "resources.yaml:7: error: .*1k"),
])
def test_faults_are_found(tmp_path, name, text, status, message):
    found, output = strata("check", write(tmp_path, SOUND | {name: text}))
    assert found == status and re.search(message, output), output
    assert strata("check", "--strict", tmp_path)[0] == 1


@pytest.mark.parametrize("name, text", [
    ("resources.yaml", POWER.replace("300", "&c 300", 1).replace(": 300", ": *c")),
    ("resources.yaml", POWER.replace("300", "300, parent_name: hall")
     .replace(' nodes: ["node[01-08]"],', "")),
    ("topology.yaml", "[]\n"),
    ("topology.yaml", '- {topology: t, tree: {switches: [{switch: s, nodes: ["node[01-08]"]}]}}\n'),
])
def test_forms_that_stop_newer_slurm(tmp_path, name, text):
    files = {each: content for each, content in SOUND.items() if each != MODE_3_FILE}
    status, output = strata("check", write(tmp_path, files | {name: text}))
    assert bool(status) == ("own parser stops" in output) == (VERSION >= (25, 5)), output


def test_spank_is_missed_only_where_it_is_needed(tmp_path):
    output = strata("check", write(tmp_path, SOUND | {"plugstack.conf": ""}))[1]
    assert ("will not know --resources" in output) == (VERSION < (25, 11))


def test_files_of_any_name_and_json(tmp_path):
    write(tmp_path, {"a.txt": TREE, "b.txt": "SwitchNme=s\n", "c.yaml": POWER})
    status, text = strata("check", "--json", *(tmp_path / n for n in ("a.txt", "c.yaml", "b.txt")))
    report = json.loads(text)
    assert (status, report["version"]) == (1, 1)
    assert {(fault["file"], fault["line"]) for fault in report["faults"]
            if fault["severity"] == "error"} == {(f"{tmp_path}/b.txt", 1)}
    assert strata("check", tmp_path)[0] == strata("check", tmp_path / "missing")[0] == 1


@pytest.mark.real
def test_real_files_get_their_verdicts(pytestconfig):
    folder = pytestconfig.getoption("real")
    rows = list(csv.DictReader((folder / "SOURCES.tsv").open(), delimiter="\t"))
    assert rows and ({row["file"]: strata("check", folder / row["file"])[0] for row in rows}
                     == {row["file"]: int(row["expect"] != "ok") for row in rows})


@pytest.mark.parametrize("page", ["strata-topology.conf.5", "strata-resources.yaml.5"])
def test_examples_in_the_man_pages_load(tmp_path, page):
    examples = re.findall(r"^\.EX\n(.*?)^\.EE", (TOP / "doc/man" / page).read_text(), re.M | re.S)
    assert len(examples) >= 2
    for text in (example.replace("\\-", "-") for example in examples):
        path = tmp_path / ("example.yaml" if text.startswith("-") else "example.conf")
        path.write_text(text)
        assert strata("check", "--strict", path)[0] == 0, text


def test_show_offline():
    report = json.loads(strata("show", "--json", "--config", EXAMPLE)[1])
    assert [(unit["name"], unit["depth"]) for unit in report["topologies"][0]["units"]][:4] == [
        ("rack1..rack4", 0), ("rack1..rack2", 1), ("rack1", 2), ("rack2", 2)]
    assert [(row["name"], row["depth"], row["capacity"], row["base"])
            for row in report["resources"][0]["layers"]][:3] == [
        ("hall", 0, 22200, 3000), ("rack1", 1, 6400, 0), ("rack2", 1, 6400, 0)]


def test_names_stay_plain_in_a_picture(tmp_path):
    write(tmp_path, {"topology.yaml": "- {topology: \"<a>&\\e[2J\", block: {blocks: "
                                      "[{block: \"<b>\", nodes: n1}]}}\n"})
    status, text = strata("show", "--svg", "--config", tmp_path)
    assert status == 0, text
    words = "".join(ElementTree.fromstring(text).itertext())
    assert "<b>" in words and "<a>&?[2J" in words


def test_colour_only_on_a_terminal():
    assert "\033" not in strata("show", "--config", EXAMPLE)[1]
    reader, terminal = pty.openpty()
    strata("show", "--config", EXAMPLE, stdout=terminal, env={})
    assert b"\033[" in os.read(reader, 1000)


@pytest.mark.parametrize("words, status, message", [
    ("-N8 --resources=power:full_node", 0, "node[17-24].\n  power/rack3 pays 8 kW"),
    ("-N2-20 --resources=power:full_node --busy node[09-32]", 0, "node[01-06]."),
    ("-N4 --segment=2 --busy node[03-30]", 0, "node[01-02,31-32]."),
    ("-N4 --busy node[03-30]", 3, "needs 4 nodes within the block limits, where 2 fit"),
    ("-N32 --resources=power:full_node", 3, "32 kW of power in layer hall, which has room for 22"),
    ("-N1 --resources=powr:1", 1, "power"),
    ("-N1 --busy node99", 1, "node99, which is not a node"),
    ("-N1 --topology other", 1, "topology named other"),
])
def test_place_offline(words, status, message):
    found, output = strata("place", "--config", EXAMPLE, "--cpus-per-node=32", *words.split())
    assert found == status and message in output, output


def test_place_does_not_guess_the_price_of_a_whole_node():
    status, output = strata("place", "--config", EXAMPLE, "-N1")
    assert status == 1 and "give --cpus-per-node and --gpus-per-node" in output


def test_completion():
    script = (f". {TOP}/auxdir/strata.bash; COMP_WORDS=(strata show --pr); COMP_CWORD=2; "
              f"_strata {PREFIX}/bin/strata; echo ${{COMPREPLY[@]}}")
    assert subprocess.check_output(["bash", "-c", script], text=True) == "--prometheus\n"


MILLION = ",".join(f"r{i}n[1-62500]" for i in range(16))
LEAVES = "".join(f"SwitchName=l{i} Nodes=n{i}\n" for i in range(30000))
LEAVES += "SwitchName=core Switches=l[0-29999]\n"


def resources_on(nodes, count):
    layer = f'{{nodes: ["{nodes}"], count: 1}}'
    return "".join(f"- {{resource: r{i}, mode: MODE_3, layers: [{layer}]}}\n" for i in range(count))


@pytest.mark.parametrize("loads, files", [
    (False, lambda: {"topology.conf": f"SwitchName=a Nodes={MILLION}\n",
                     "resources.yaml": resources_on("r0n1", 1000)}),
    (True, lambda: {"topology.conf": f"SwitchName=a Nodes={MILLION}\n",
                    "resources.yaml": resources_on("r0n1", 90)}),
    (True, lambda: {"topology.conf": LEAVES + "".join(
        f"SwitchName=s{i} Switches=core\n" for i in range(30000))}),
    (False, lambda: {"topology.conf": LEAVES + "".join(
        f"SwitchName=s{i} Switches=core,l{i}\n" for i in range(30000))}),
    (False, lambda: {"resources.yaml": "- resource: r\n  mode: MODE_2\n  layers:\n" + "".join(
        f'  - {{layer_name: a{i}, parent_name: a{i + 1}, count: 1, '
        f'nodes: ["{MILLION}"]}}\n'.replace(f', nodes: ["{MILLION}"]' * bool(i), "")
        for i in range(31)) + "  - {layer_name: a31, count: 1}\n"}),
])
def test_a_file_within_the_limits_loads_in_2_gb_or_is_refused(tmp_path, loads, files):
    status, text = strata("check", write(tmp_path, files()), preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_AS, (2 << 30, 2 << 30)))
    assert (status, "too large to index" in text) == ((0, False) if loads else (1, True)), text


@pytest.mark.parametrize("files, message", [
    ({"slurm.conf": SETTINGS.replace("topology/tree", "topology/hypercube")}, "has no plugin"),
    ({"slurm.conf": SETTINGS.replace("topology/tree", "tree")}, "has no plugin tree"),
    ({MODE_3_FILE: None, "resources.yml": POWER}, "yml:1: error: .*name it resources.yaml"),
    ({MODE_3_FILE: None, "Resources.yaml": POWER}, "name it resources.yaml"),
])
def test_what_would_not_start_or_not_cap_is_an_error(tmp_path, files, message):
    status, text = strata("check", write(tmp_path, {n: t for n, t in (SOUND | files).items() if t}))
    assert status == 1 and re.search(message, text), text


@pytest.mark.parametrize("user, mode, status", [
    ("nobody", 0o640, 1), ("65534", 0o600, 1), ("nobody", 0o644, 0), ("root", 0o600, 0),
    ("absent", 0o600, 0)])
def test_file_must_be_readable_by_slurm_user(tmp_path, user, mode, status):
    write(tmp_path, SOUND | {"slurm.conf": f"{SETTINGS}SlurmUser={user}\n"})
    (tmp_path / MODE_3_FILE).chmod(mode)
    found, text = strata("check", tmp_path)
    assert found == status == ("resources.yaml:1: error: SlurmUser nobody may not" in text)


def test_node_in_the_hall_and_in_no_rack_is_a_warning(tmp_path):
    status, text = strata("check", "--strict", write(
        tmp_path, SOUND | {MODE_3_FILE: POWER.replace("05-08", "05-07")}))
    assert status == 1 and "warning: power/hall has node08 in none of the layers" in text


@pytest.mark.parametrize("files, message", [
    ({"topology.conf": TREE.rsplit("Switch", 2)[0]}, "no switch is above all"),
    ({"topology.conf": TREE.replace("05-08", "04-08")}, "several leaves have node04"),
    ({"resources.yml": POWER}, "nothing reads"),
])
def test_notes_do_not_fail_strict(tmp_path, files, message):
    status, text = strata("check", "--strict", write(tmp_path, SOUND | files))
    assert status == 0 and f"note: {message}" in text, text
    report = json.loads(strata("check", "--json", tmp_path)[1])
    assert (report["faults"], len(report["notes"])) == ([], 1)


@pytest.mark.parametrize("options, names", [
    ("--depth 1", "top hall"), ("--resource power", "hall r1 r2"), ("--layer s2", "s2"),
    ("--layer power/r2", "r2"), ("--topology default --depth 2", "top s1 s2"),
    ("--layer hall --fullest 2", "hall r1"), ("--fullest 1", "hall"),
    ("--layer r9", None), ("--resource water", None), ("--topology power", None)])
def test_show_takes_a_choice(tmp_path, options, names):
    status, text = strata("show", "--json", "--config", write(tmp_path, SOUND), *options.split())
    if not names:
        assert status == 1 and options.split()[1] in text
        return
    report = json.loads(text)
    assert [row["name"] for section in report["topologies"] + report["resources"]
            for row in section.get("units") or section["layers"]] == names.split()


def test_show_takes_layers_that_nest_without_end(tmp_path):
    text = "- resource: r\n  mode: MODE_2\n  layers:\n" + "".join(
        f"  - {{layer_name: l{i}, nodes: n1, count: 1}}\n" for i in range(60000))
    status, output = strata("show", "--config", write(tmp_path, {"resources.yaml": text}),
                            "--prometheus")
    assert status == 0 and output.count("strata_layer_capacity{") == 60000


def test_all_needs_no_slurm_conf(tmp_path):
    text = ("- {resource: power, mode: MODE_3, layers: [{nodes: ALL, count: 9}, "
            "{layer_name: r, nodes: 'n[1-2]', count: 5}, {layer_name: s, nodes: n3, count: 5}]}\n")
    status, output = strata("show", "--config", write(tmp_path, {"resources.yaml": text}), "--json")
    assert status == 0 and json.loads(output)["resources"][0]["layers"][0]["nodes"] == "n[1-3]"

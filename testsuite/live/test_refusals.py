# SPDX-License-Identifier: GPL-2.0-or-later
"""Only a proof rejects a job, and a refusal names its limit."""
import pytest

from cluster import VERSION, Rejected
from sites import POWER, site


def test_two_crossing_families_reject_only_what_cannot_fit(make_cluster):
    resources = "".join(
        f"- resource: {name}\n  mode: MODE_3\n  layers:\n" + "".join(
            f'  - {{nodes: "n[{i:04}-{i + size - 1:04}]", count: {size * 75}}}\n'
            for i in range(0, 1536, size)) for name, size in (("power", 32), ("cooling", 48)))
    tree = "".join(f"SwitchName=l{i} Nodes=n[{16 * i:04}-{16 * i + 15:04}]\n" for i in range(96))
    cluster = make_cluster(nodes="n[0000-1535]", slurmd=False, topology="tree", files={
        "resources.yaml": resources, "topology.conf": tree + "SwitchName=top Switches=l[0-95]\n"})
    job = "--exclusive --resources=power:100,cooling:100"
    with pytest.raises(Rejected, match="on an empty cluster"):
        cluster.submit(f"-N1153 {job}")
    for size in (1089, 1120, 1152):
        started = cluster.submit(f"-N{size} {job}")
        assert len(cluster.nodes_of(started)) == size
        assert all(used <= total for total, used in cluster.layers().values())
        cluster.cancel(started)


def test_gpus_that_take_a_job_over_a_cap(make_cluster):
    cluster = make_cluster(**site(gpus=2))
    for options in ("--gpus=12", "-n6 --gpus-per-task=2"):
        with pytest.raises(Rejected, match="needs 600 of power in layer hall"):
            cluster.submit(f"{options} --resources=power:100")
    assert len(cluster.nodes_of(cluster.submit("--gpus=10 --resources=power:100"))) == 5


@pytest.mark.parametrize("resources", ["", "--resources=power:1"])
@pytest.mark.parametrize("client", ["sbatch --wrap true", "salloc --no-shell"])
def test_block_rules_are_named(make_cluster, client, resources):
    cluster = make_cluster(**site("block"))
    for options, message in {
        "-N5 --segment=2": "a job of 5 nodes cannot be cut into segments of 2"
                           if VERSION < (26, 5) else "evenly divisible by segment size",
        "-N4 -x node01,node05": "needs 4 nodes within the block limits, where 3 fit",
    }.items():
        with pytest.raises(Rejected, match=message):
            cluster.run(f"{client} {options} {resources}")
    assert "Strata" not in cluster.attempt(f"{client} -N4 --segment=2 {resources}").stderr


def test_plain_licences_are_among_the_choices(make_cluster):
    cluster = make_cluster(**site(resources=POWER, settings={"Licenses": "matlab:2,ansys:1"}))
    with pytest.raises(Rejected, match=r"did you mean matlab\?"):
        cluster.submit("-L matlb")
    with pytest.raises(Rejected, match="the choices are power, (matlab, ansys|ansys, matlab)\n"):
        cluster.submit("-L zzzzzzzz")


def test_a_nodeset_that_cannot_be_followed_is_named(make_cluster):
    cluster = make_cluster(**site(resources=POWER, slurmd=False))
    cluster.lines.append("NodeSet=every Feature=a|b")
    cluster.files["resources.yaml"] = POWER.replace("node[01-08]", "every")
    cluster.write_config()
    assert "yaml:7: error: NodeSet every is defined by an expression" in cluster.attempt(
        "strata check").stdout

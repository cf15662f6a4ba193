/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The configuration as slurmctld sends it. */
#include "config/config.h"
#include "support.h"

static const struct {
	const char *text, *sent;
} comments[] = {
	{ "# one\na: 1 # two\n  # three", "\na: 1\n" },
	{ "a: \"b # c\" # d\n", "a: \"b # c\"\n" },
	{ "a: \"b \\\" # c\" # d\n", "a: \"b \\\" # c\"\n" },
	{ "a: 'it''s # 1' # d\n", "a: 'it''s # 1'\n" },
	{ "a: Bob's # it's d\nb#2: 1\n", "a: Bob's\nb#2: 1\n" },
};

START_TEST(comments_are_left_out)
{
	arena_t *arena = arena_create();
	sources_t *sources = sources_create(arena);

	sources_add(sources, "file", comments[_i].text);
	ck_assert_str_eq(sources_find(sources, "file"), comments[_i].sent);
	arena_destroy(arena);
}
END_TEST

static snapshot_t sample(arena_t *arena, snapshot_facts_t facts)
{
	slurm_names_t names = slurm_names_create(arena);
	config_files_t files = { "/far/topology.conf", .conf_use = CONF_TREE,
				 .slurm_names = &names,
				 .sources = sources_create(arena) };

	slurm_names_add_nodes(&names, "n[1-2]", "host[1-2]", NULL);
	slurm_names_add_all(&names);
	sources_add(files.sources, files.topology_conf, "Include leaf*\n");
	sources_add(files.sources, "/far/leaf2", "SwitchName=b Nodes=n2\n");
	sources_add(files.sources, "/far/leaf1", "SwitchName=a Nodes=host1\n");
	return snapshot_write(&files, &facts);
}

START_TEST(a_model_loads_with_no_files)
{
	arena_t *arena = arena_create();
	snapshot_t bytes = sample(arena, (snapshot_facts_t) { 0 });
	snapshot_facts_t facts;
	diags_t *diags = diags_create();
	config_files_t files;
	model_t *model;

	ck_assert(snapshot_read(arena, &bytes, &files, &facts));
	xfree(bytes.at);
	ck_assert_ptr_nonnull(model = config_load(&files, diags));
	ck_assert_int_eq(model->topologies->unit_count, 2);
	ck_assert_str_eq(model->topologies->units->name, "a");
	ck_assert_str_eq(model->nodes.at[0], "n1");
	model_destroy(model);
	diags_destroy(diags);
	arena_destroy(arena);
}
END_TEST

START_TEST(a_part_is_never_taken_for_the_whole)
{
	arena_t *arena = arena_create();
	snapshot_t bytes = sample(arena, (snapshot_facts_t) { 0 });
	snapshot_facts_t facts;
	config_files_t files;

	for (size_t size = 0; size < bytes.size; size++) {
		ck_assert(!snapshot_read(arena,
					 &(snapshot_t) { bytes.at, size },
					 &files, &facts));
		ck_assert(!snapshot_read(
			arena,
			&(snapshot_t) { bytes.at + bytes.size - size, size },
			&files, &facts));
	}
	xfree(bytes.at);
	arena_destroy(arena);
}
END_TEST

START_TEST(a_private_one_has_no_text_and_no_name)
{
	arena_t *arena = arena_create();
	snapshot_t whole =
		sample(arena, (snapshot_facts_t) { .fault = "line n1" });
	snapshot_t bytes =
		sample(arena, (snapshot_facts_t) { .fault = "line n1",
						   .is_private = true });
	config_files_t files, local;
	snapshot_facts_t facts;

	ck_assert(snapshot_read(arena, &whole, &local, &facts));
	ck_assert_str_eq(facts.fault, "line n1");
	ck_assert_str_eq(local.slurm_names->set_nodes[0], "n[1-2]");
	ck_assert(!memmem(bytes.at, bytes.size, "n1", 2) &&
		  !memmem(bytes.at, bytes.size, "Switch", 6));
	ck_assert(snapshot_read(arena, &bytes, &files, &facts));
	ck_assert(facts.is_private && facts.fault &&
		  snapshot_is_of(&facts, local.sources));
	sources_add(local.sources, "/far/leaf3", "SwitchName=c Nodes=n3\n");
	ck_assert(!snapshot_is_of(&facts, local.sources) &&
		  !snapshot_is_of(&facts, files.sources));
	xfree(bytes.at);
	xfree(whole.at);
	arena_destroy(arena);
}
END_TEST

void add_snapshot_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "snapshot");

	tcase_add_loop_test(tests, comments_are_left_out, 0,
			    COUNT_OF(comments));
	tcase_add_test(tests, a_model_loads_with_no_files);
	tcase_add_test(tests, a_private_one_has_no_text_and_no_name);
	tcase_add_test(tests, a_part_is_never_taken_for_the_whole);
}

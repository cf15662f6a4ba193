/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "support.h"

#include <glob.h>
#include <math.h>
#include <unistd.h>

#include "util/util.h"

static char folder[PATH_MAX];
static pid_t owner;

static void remove_folder(void)
{
	char *pattern = xstrdup_printf("%s/*", folder);
	glob_t found = { 0 };

	if (owner == getpid() && !glob(pattern, 0, NULL, &found)) {
		for (size_t i = 0; i < found.gl_pathc; i++)
			unlink(found.gl_pathv[i]);
	}
	if (owner == getpid())
		rmdir(folder);
	globfree(&found);
	xfree(pattern);
}

const char *write_file(const char *name, const char *text, size_t length)
{
	static char paths[4][PATH_MAX + 64];
	static int turn;
	char *path = paths[turn++ % COUNT_OF(paths)];
	FILE *file;

	if (owner != getpid()) {
		snprintf(folder, sizeof(folder), "%s/strata-unit-XXXXXX",
			 getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
		ck_assert_ptr_nonnull(mkdtemp(folder));
		owner = getpid();
		atexit(remove_folder);
	}
	snprintf(path, sizeof(paths[0]), "%s/%s", folder, name);
	unlink(path);
	file = fopen(path, "w");
	if (!file || fwrite(text, 1, length, file) != length || fclose(file))
		ck_abort_msg("cannot write %s", path);
	return path;
}

static const char *write_if_given(const char *name, const char *text)
{
	return text ? write_file(name, text, strlen(text)) : NULL;
}

model_t *load_texts(texts_t texts, char **report)
{
	config_files_t files = {
		.topology_conf = write_if_given("topology.conf", texts.conf),
		.topology_yaml = write_if_given("topology.yaml", texts.yaml),
		.resources_yaml =
			write_if_given("resources.yaml", texts.resources),
		.conf_use = CONF_EITHER,
	};
	diags_t *diags = diags_create();
	model_t *model = config_load(&files, diags);

	*report = xstrdup("");
	for (int i = 0; i < diags->count; i++)
		xstrfmtcat(*report, "%s\n", diag_format(diags, &diags->at[i]));
	diags_destroy(diags);
	return model;
}

model_t *load_good(texts_t texts)
{
	char *report;
	model_t *model = load_texts(texts, &report);

	if (!model)
		ck_abort_msg("%s", report);
	xfree(report);
	return model;
}

ints_t nodes_named(model_t *model, const char *hosts)
{
	int64_t allowance = INT_MAX;
	ints_t ids = { 0 };

	ck_assert_ptr_null(
		hosts_expand(hosts, &model->nodes, &ids, &allowance));
	return ids;
}

static void dump_topology(const model_t *model, const topology_t *topology,
			  char **text)
{
	xstrfmtcat(*text, "kind %d sizes", topology->kind);
	for (int i = 0; i < topology->size_count; i++)
		xstrfmtcat(*text, " %d", topology->sizes[i]);
	for (int i = 0; i < topology->unit_count; i++) {
		const unit_t *unit = &topology->units[i];
		char *nodes = hosts_format(&model->nodes, &unit->nodes);

		xstrfmtcat(*text, "\n%s level %d speed %u (%s)", unit->name,
			   unit->level, unit->link_speed, nodes);
		for (int j = 0; j < unit->children.count; j++)
			xstrfmtcat(*text, " %s",
				   topology->units[unit->children.at[j]].name);
		xfree(nodes);
	}
	xstrcat(*text, "\n");
}

char *dump_model(const model_t *model)
{
	char *text = xstrdup("");

	for (int i = 0; i < model->topology_count; i++)
		dump_topology(model, &model->topologies[i], &text);
	for (int i = 0; i < model->layer_count; i++) {
		const layer_t *layer = &model->layers[i];
		const resource_t *resource = &model->resources[layer->resource];
		char *nodes = hosts_format(&model->nodes, &layer->nodes);

		xstrfmtcat(text, "%s/%s mode %d (%s) %" PRId64 " in %s\n",
			   resource->name, layer->name, resource->mode, nodes,
			   layer->capacity == UNLIMITED ? -1 : layer->capacity,
			   layer->parent == NONE
				   ? "none"
				   : model->layers[layer->parent].name);
		xfree(nodes);
	}
	return text;
}

long setting(const char *name, long otherwise)
{
	const char *text = getenv(name);

	return text ? strtol(text, NULL, 10) : otherwise;
}

/* SplitMix64. */
int random_below(uint64_t *state, int limit)
{
	uint64_t z = *state += 0x9e3779b97f4a7c15ULL;

	z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
	z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
	return (int) ((z ^ (z >> 31)) % (uint64_t) limit);
}

/* Three standard deviations of the binomial, and one more for rare events. */
long within_chance(long trials, double rate)
{
	double expected = (double) trials * rate;

	return rate ? lround(expected + 3 * sqrt(expected * (1 - rate))) + 1
		    : 0;
}

TCase *add_case(Suite *suite, const char *name)
{
	TCase *tests = tcase_create(name);

	/* Only a guard against hangs: no test is about speed. */
	tcase_set_timeout(tests, 3600);
	suite_add_tcase(suite, tests);
	return tests;
}

claim_t *ledger_add(ledger_t *ledger, claim_kind_t kind, uint32_t id,
		    charge_t *charge)
{
	claim_t draft = {
		.kind = kind, .owner = id, .charge = *charge, .end = FOREVER
	};

	*charge = (charge_t) { 0 };
	return ledger_put(ledger, &draft);
}

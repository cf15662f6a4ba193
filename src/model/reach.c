/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/model.h"

#define HEADING "strata/1 reach\n"
#define MOST_NODES_READ 1000000

int reach_node_count(const model_t *model)
{
	return model->resources[model->enforced].rated.node_count;
}

bool reach_is_gpu(const model_t *model, int gres)
{
	return !strcmp(model->gres.at[model->untyped[gres]], "gpu");
}

/* What a job at the minimum is let off, of the CPUs and the dearest GPU. */
static device_reach_t reach_needed(const model_t *model, const rate_t *rate)
{
	int percent = 100 - model->resources[model->enforced].minimum_share;
	int64_t gpu = 0;

	for (int id = 0; id < model->gres.count; id++) {
		if (reach_is_gpu(model, id))
			gpu = MAX(gpu, rate->per_gres[id]);
	}
	return (device_reach_t) { divide_up(rate->per_cpu * percent, 100),
				  divide_up(gpu * percent, 100) };
}

static int64_t if_short(int64_t reach, int64_t needed)
{
	return MAX(reach, 0) < needed ? MAX(reach, 0) : UNLIMITED;
}

/* The rates as written, and then a copy for each reach that falls short. */
typedef struct {
	names_t keys; /* of the copies */
	rate_t *at;
	int count;
} variants_t;

static int variant_for(const model_t *model, variants_t *variants, int entry,
		       device_reach_t reach)
{
	arena_t *arena = model->reach_arena;
	int written = model->resources[model->enforced].rate_count, id;
	device_reach_t needed =
		reach_needed(model, &model->written_rates[entry]);
	char key[80];

	reach = (device_reach_t) { if_short(reach.cpu, needed.cpu),
				   if_short(reach.gpu, needed.gpu) };
	if (reach.cpu == UNLIMITED && reach.gpu == UNLIMITED)
		return entry;
	snprintf(key, sizeof(key), "%d %" PRId64 " %" PRId64, entry, reach.cpu,
		 reach.gpu);
	if ((id = written + names_add(&variants->keys, key)) ==
	    variants->count) {
		*ARENA_PUSH(arena, variants->at, variants->count) =
			model->written_rates[entry];
		variants->at[id].reach =
			arena_copy(arena, &reach, sizeof(reach));
	}
	return id;
}

void reach_apply(model_t *model, const device_reach_t *reaches)
{
	resource_t *resource = &model->resources[model->enforced];
	const membership_t *written = &model->written_rated;
	membership_t rated = { reach_node_count(model) };
	variants_t variants = { .keys.arena = arena_create() };
	arena_t *arena = variants.keys.arena;

	if (!model->written_rates) {
		model->written_rates = resource->rates;
		model->written_rated = resource->rated;
	}
	arena_destroy(model->reach_arena);
	model->reach_arena = arena;
	for (int i = 0; i < resource->rate_count; i++)
		*ARENA_PUSH(arena, variants.at, variants.count) =
			model->written_rates[i];
	rated.class_of = ARENA_NEW(arena, int, rated.node_count);
	for (int node = 0; node < rated.node_count; node++) {
		if (membership_class(written, node))
			rated.class_of[node] =
				1 +
				variant_for(
					model, &variants,
					membership_sets(written, node)->at[0],
					reaches[node]);
	}
	rated.sets = ARENA_NEW(arena, ints_t, variants.count + 1);
	for (int i = 0; i < variants.count; i++)
		ints_push(arena, &rated.sets[i + 1], i);
	resource->rates = variants.at;
	resource->rated = rated;
}

char *reach_write(const model_t *model, const device_reach_t *reaches)
{
	names_t keys = { .arena = arena_create() };
	char *text = xstrdup(HEADING), key[80];
	ints_t *groups = NULL;
	int count = 0;

	for (int node = 0; node < reach_node_count(model); node++) {
		int id;

		if (reaches[node].cpu == NONE)
			continue;
		snprintf(key, sizeof(key), "%" PRId64 " %" PRId64,
			 reaches[node].cpu, reaches[node].gpu);
		if ((id = names_add(&keys, key)) == count)
			*ARENA_PUSH(keys.arena, groups, count) = (ints_t) { 0 };
		ints_push(keys.arena, &groups[id], node);
	}
	for (int i = 0; i < count; i++) {
		char *hosts = hosts_format(&model->nodes, &groups[i]);

		xstrfmtcat(text, "%s %s\n", keys.at[i], hosts);
		xfree(hosts);
	}
	arena_destroy(keys.arena);
	return text;
}

static void read_line(arena_t *arena, const model_t *model, char *line,
		      device_reach_t *reaches)
{
	const char *cpu = strsep(&line, " "), *gpu = strsep(&line, " ");
	int64_t allowance = MOST_NODES_READ;
	names_t names = { .arena = arena };
	ints_t ids = { 0 };
	device_reach_t reach;

	if (!line || number_parse(cpu, UNLIMITED, &reach.cpu) ||
	    number_parse(gpu, UNLIMITED, &reach.gpu) ||
	    hosts_expand(line, &names, &ids, &allowance))
		return;
	for (int i = 0; i < names.count; i++) {
		int node = names_find(&model->nodes, names.at[i]);

		if (node != NONE && node < reach_node_count(model))
			reaches[node] = reach;
	}
}

device_reach_t *reach_read(arena_t *arena, const model_t *model,
			   const char *text)
{
	device_reach_t *reaches =
		ARENA_NEW(arena, device_reach_t, reach_node_count(model));
	char *rest = text && !strncmp(text, HEADING, strlen(HEADING))
			     ? arena_strdup(arena, text + strlen(HEADING))
			     : NULL;

	for (int node = 0; node < reach_node_count(model); node++)
		reaches[node] = REACH_UNKNOWN;
	for (char *line; (line = strsep(&rest, "\n"));)
		read_line(arena, model, line, reaches);
	return reaches;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata show, and its text and JSON. */
#include "cli/show/show.h"

#define BAR 20
#define HOLDERS_SHOWN 3
#define WINDOWS_SHOWN 10

static const char *bar_of(arena_t *arena, const outline_row_t *row)
{
	double fullness = row_fullness(row);
	int filled = (int) MIN(fullness * BAR, BAR);
	char bar[BAR + 1] = "";

	memset(bar, '.', BAR);
	memset(bar, '#', MAX(filled, fullness > 0));
	return painted(arena,
		       fullness >= 1	 ? RED
		       : fullness >= 0.8 ? YELLOW
					 : GREEN,
		       arena_strdup(arena, bar));
}

static void print_notes(arena_t *arena, const outline_row_t *row)
{
	const char *gross = row_gross_figures(arena, row);
	const layer_use_t *usage = row->usage;

	if (row->over)
		printf("  OVER");
	if (row->layer->disabled)
		printf("  disabled");
	if (*gross)
		printf("  %s", gross);
	if (row->layer->base)
		printf("  base %s",
		       amount_text(row->layer->base, row->unit).text);
	if (row->layer->idle)
		printf("  idle %s",
		       amount_text(row->layer->idle, row->unit).text);
	if (usage->awake)
		printf("  awake %s", amount_text(usage->awake, row->unit).text);
	if (usage->is_unmetered)
		printf("  no reading");
	if (usage->stray > usage->awake)
		printf("  no job: %s",
		       amount_text(usage->stray - usage->awake, row->unit)
			       .text);
	if (usage->reserved)
		printf("  reserved %s",
		       amount_text(usage->reserved, row->unit).text);
	for (int i = 0; i < MIN(usage->holder_count, HOLDERS_SHOWN); i++)
		printf("%s job %u: %s", i ? "," : " ",
		       usage->holders[i].job->id,
		       amount_text(usage->holders[i].amount, row->unit).text);
	if (usage->holder_count > HOLDERS_SHOWN)
		printf(", and %d more", usage->holder_count - HOLDERS_SHOWN);
	if (usage->waiting_jobs)
		printf("  %" PRId64 " waiting for %s", usage->waiting_jobs,
		       amount_text(usage->waiting_demand, row->unit).text);
}

static const char *remarks_on(const view_t *view, const section_t *section)
{
	const resource_t *resource = section->resource;
	const resource_t *leader = &view->model->resources[resource->leader];

	return arena_printf(view->arena, "%s%s%s%s",
			    leader == resource ? "" : ", follows ",
			    leader == resource ? "" : leader->name,
			    resource->observe ? ", only observed" : "",
			    section_meter_remark(view->arena, section));
}

static void print_levels(const section_t *section)
{
	FOR_EACH (const block_level_t, level, section->levels,
		  section->level_count) {
		if (level->free_blocks == NONE)
			printf("  In all: ");
		else
			printf("  Blocks of %d: %d free, ", level->size,
			       level->free_blocks);
		printf("room for a job of %d node%s\n", level->largest_job,
		       level->largest_job == 1 ? "" : "s");
	}
}

/* Those that have not begun, on the layers that are shown. */
static int list_coming(const view_t *view, const outline_t *outline,
		       const layer_window_t ***coming)
{
	bool *is_shown = ARENA_NEW(view->arena, bool, view->model->layer_count);
	int count = 0;

	FOR_EACH (const section_t, section, outline->sections, outline->count) {
		for (int i = 0; section->resource && i < section->count; i++)
			is_shown[section->rows[i].usage - view->layers] = true;
	}
	*coming = ARENA_NEW(view->arena, const layer_window_t *,
			    view->window_count);
	for (int i = 0; i < view->window_count; i++) {
		if (view->windows[i].start > view->now &&
		    is_shown[view->windows[i].layer])
			(*coming)[count++] = &view->windows[i];
	}
	return count;
}

static void print_coming(const view_t *view, const outline_t *outline)
{
	const layer_window_t **coming;
	int count = list_coming(view, outline, &coming);

	if (count)
		printf("\n%s\n", painted(view->arena, BOLD, "Coming"));
	for (int i = 0; i < MIN(count, WINDOWS_SHOWN); i++)
		printf("  %s.\n", window_text(view, coming[i]));
	if (count > WINDOWS_SHOWN)
		printf("  %d more follow; see --json.\n",
		       count - WINDOWS_SHOWN);
}

static void print_gaps(const view_t *view, const resource_t *resource)
{
	ints_t nodes;

	for (gap_kind_t kind = 0; kind < GAP_KINDS; kind++) {
		if (gap_find(view, resource, kind, &nodes) && nodes.count)
			printf("  %s: %s.\n",
			       painted(view->arena, YELLOW,
				       gap_words[kind].sentence),
			       view_hosts(view, &nodes));
	}
}

static void print_section(const view_t *view, const section_t *section)
{
	arena_t *arena = view->arena;
	int names = 0, figures = 0;

	FOR_EACH (const outline_row_t, row, section->rows, section->count) {
		names = MAX(names, 2 * row->depth + (int) strlen(row->name));
		figures = MAX(figures, (int) strlen(row_figures(arena, row)));
	}
	printf("%s (%s%s)\n", painted(arena, BOLD, section->name),
	       section->kind,
	       section->resource ? remarks_on(view, section)
				 : section_topology_remark(arena, section));
	FOR_EACH (const outline_row_t, row, section->rows, section->count) {
		printf("  %*s%-*s  [%s] %*s", 2 * row->depth, "",
		       names - 2 * row->depth, row->name, bar_of(arena, row),
		       figures, row_figures(arena, row));
		if (row->layer)
			print_notes(arena, row);
		putchar('\n');
	}
	print_levels(section);
	if (section->unmetered != NONE)
		draws_print_overdrafts(view);
	if (draws_have_shares(view, section->resource))
		draws_print_slowed(view);
	if (section->resource)
		print_gaps(view, section->resource);
}

static void outline_print_text(const view_t *view, const outline_t *outline)
{
	if (view->fault)
		printf("%s\n%s%s\n",
		       painted(view->arena, RED,
			       "The resource file has errors, so the last good one is in force."),
		       plain(view->arena, view->fault),
		       *view->fault ? "\n" : "");
	if (!outline->count && !view->resources_hidden)
		puts("No switches, blocks or layers are configured.");
	for (int i = 0; i < outline->count; i++) {
		if (i)
			putchar('\n');
		print_section(view, &outline->sections[i]);
	}
	if (view->resources_hidden)
		puts("The resources are private.");
	else if (view->limits_hidden && view->model->resource_count)
		puts("Limits and reservations are private, and may leave less than is shown.");
	print_coming(view, outline);
}

static void put_row(const view_t *view, json_object *object,
		    const outline_row_t *row)
{
	json_object *holders;

	put_text(object, "name", row->name);
	put_number(object, "depth", row->depth);
	put_text(object, "nodes", view_hosts(view, &row->nodes));
	put_number(object, "capacity", row->capacity);
	put_known(object, "used", row->used);
	if (!row->layer) {
		put_text(object, "kind", row->is_block ? "block" : "switch");
		put_number(object, "down",
			   row->used == NONE ? UNLIMITED : row->down);
		return;
	}
	put_number(object, "base", row->layer->base);
	put_number(object, "idle", row->layer->idle);
	put_number(object, "reserved", row->usage->reserved);
	put_known(object, "charged", row->gross.charged);
	put_known(object, "measured", row->gross.measured);
	put_known(object, "limit", row->gross.limit);
	put_number(object, "over", row->over);
	put_known(object, "stray", row_stray(row));
	put_number(object, "awake", row->usage->awake);
	put_flag(object, "no_reading", row->usage->is_unmetered);
	put_number(object, "waiting_jobs",
		   view->jobs_hidden ? UNLIMITED : row->usage->waiting_jobs);
	put_number(object, "waiting_demand",
		   view->jobs_hidden ? UNLIMITED : row->usage->waiting_demand);
	put_flag(object, "disabled", row->layer->disabled);
	holders = put_list(object, "holders");
	for (int i = 0; i < row->usage->holder_count; i++)
		put_holder(holders, &row->usage->holders[i]);
}

static void put_resource(const view_t *view, json_object *object,
			 const section_t *section)
{
	const resource_t *resource = section->resource;
	const resource_t *leader = &view->model->resources[resource->leader];

	put_known(object, "unmetered", section->unmetered);
	put_text(object, "unit", resource->unit);
	put_text(object, "follows", leader == resource ? NULL : leader->name);
	put_flag(object, "observe", resource->observe);
	if (draws_have_shares(view, resource))
		draws_put_slowed(put_object(object, "throttle"), view);
	for (gap_kind_t kind = 0; kind < GAP_KINDS; kind++) {
		ints_t nodes;

		put_text(object, gap_words[kind].key,
			 gap_find(view, resource, kind, &nodes)
				 ? view_hosts(view, &nodes)
				 : NULL);
	}
}

static void put_topology(json_object *object, const section_t *section)
{
	json_object *levels = put_list(object, "levels");

	put_text(object, "fabric", section->fabric);
	FOR_EACH (const block_level_t, level, section->levels,
		  section->level_count) {
		json_object *entry = append_object(levels);

		put_number(entry, "size", level->size);
		put_known(entry, "free_blocks", level->free_blocks);
		put_number(entry, "largest_job", level->largest_job);
	}
}

static void put_state(json_object *report, const view_t *view,
		      const outline_t *outline)
{
	json_object *files = put_list(report, "files_differing");
	json_object *windows = put_list(report, "windows");
	const layer_window_t **coming;
	int count = list_coming(view, outline, &coming);

	put_flag(report, "live", view->live);
	put_flag(report, "in_force", view->is_in_force);
	put_flag(report, "last_good_file", view->fault);
	put_flag(report, "resources_private", view->resources_hidden);
	put_flag(report, "limits_private", view->limits_hidden);
	for (int i = 0; i < view->other_files.count; i++)
		put_text(append_object(files), "file", view->other_files.at[i]);
	for (int i = 0; i < count; i++)
		window_put(windows, view, coming[i]);
}

static void outline_print_json(const view_t *view, const outline_t *outline)
{
	json_object *report = report_create();
	json_object *topologies = put_list(report, "topologies");
	json_object *resources = put_list(report, "resources");

	put_state(report, view, outline);
	FOR_EACH (const section_t, section, outline->sections, outline->count) {
		json_object *object = append_object(
			section->resource ? resources : topologies);
		json_object *rows;

		put_text(object, "name", section->name);
		put_text(object, section->resource ? "mode" : "kind",
			 section->kind);
		if (section->resource)
			put_resource(view, object, section);
		else
			put_topology(object, section);
		rows = put_list(object, section->resource ? "layers" : "units");
		for (int j = 0; j < section->count; j++)
			put_row(view, append_object(rows), &section->rows[j]);
	}
	report_print(report);
}

static int print_outline(const command_t *command, const show_filter_t *choice,
			 const view_t *view)
{
	outline_t outline = outline_build(view);

	if (!show_filter_apply(choice, &outline))
		return STATUS_FAULT;
	if (command->json)
		outline_print_json(view, &outline);
	else if (command->svg)
		outline_print_svg(view, &outline);
	else if (command->prometheus)
		outline_print_metrics(view, &outline);
	else
		outline_print_text(view, &outline);
	return STATUS_OK;
}

int command_show(const command_t *command)
{
	show_filter_t choice;
	view_t *view;
	int status;

	if (command->json + command->svg + command->prometheus > 1)
		return fail(STATUS_USAGE,
			    "give one of --json, --svg and --prometheus");
	if (!show_filter_read(command, &choice))
		return STATUS_USAGE;
	if (command->by_jobs &&
	    (command->svg || command->prometheus || command->config ||
	     choice.resource || choice.topology || choice.layer ||
	     choice.depth || choice.fullest))
		return fail(STATUS_USAGE,
			    "--jobs takes no other option but --json");
	if (!(view = view_open(command, SEE_ALL_NODES)))
		return STATUS_FAULT;
	if (view->resources_hidden && (command->by_jobs || choice.resource))
		status = view_refuse_private();
	else
		status = command->by_jobs
				 ? draws_print(command, view)
				 : print_outline(command, &choice, view);
	view_close(view);
	return status;
}

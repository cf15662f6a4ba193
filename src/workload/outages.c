/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

enum {
	OUTAGE_START,
	OUTAGE_END,
	OUTAGE_NODES,
	OUTAGE_NAME,
	OUTAGE_STATE,
	OUTAGE_FIELDS,
};

static const field_t fields[OUTAGE_FIELDS] = {
	{ "TimeStart", FIELD_TIME },
	{ "TimeEnd", FIELD_TIME },
	{ "NodeName" },
	{ "Name" },
	{ "State" },
};

/*
 * Power saving has events too, such as IDLE~ and POWERED_DOWN, but those nodes
 * take jobs.
 */
static bool is_out_of_service(const char *state)
{
	return !*state || !strncasecmp(state, "DOWN", strlen("DOWN")) ||
	       strcasestr(state, "DRAIN") || strcasestr(state, "DRNG") ||
	       strcasestr(state, "FAIL") || strcasestr(state, "FUT") ||
	       strcasestr(state, "INVAL");
}

/* A cluster's own event, and a reservation of licences alone, have no nodes. */
static void read_outage(const table_row_t *row, history_part_t part)
{
	history_t *history = row->lines->history;
	time_t start = row_value(row, OUTAGE_START),
	       end = row_value(row, OUTAGE_END);
	outage_t outage = { start - history->epoch,
			    (end ? end : MOST_SECONDS) - history->epoch,
			    history_keep(history, row->cells[OUTAGE_NODES]) };

	if (part == HAS_RESERVATIONS)
		outage.reservation =
			history_keep(history, row->cells[OUTAGE_NAME]);
	if (outage.node_list &&
	    outage.end > MAX(outage.start, history->earliest) &&
	    (part == HAS_RESERVATIONS ||
	     is_out_of_service(row_text(row, OUTAGE_STATE))))
		*ARENA_PUSH(history->arena, history->outages,
			    history->outage_count) = outage;
}

static void read_table(table_reader_t *table, history_part_t part)
{
	const table_row_t *row = table_row(table);

	for (int i = 0;
	     i <= (part == HAS_RESERVATIONS ? OUTAGE_NAME : OUTAGE_NODES);
	     i++) {
		if (!row->cells[i] && !row->lines->diags->errors)
			diag_error(
				row->lines->diags, row->lines->where,
				"the header lacks the field %s; add it to the format of sacctmgr",
				fields[i].name);
	}
	while (table_next(table))
		read_outage(row, part);
	table_close(table);
}

void history_read_outages(history_t *history, history_part_t part, FILE *file,
			  const char *name, diags_t *diags)
{
	history_t before = *history;
	lines_t lines = { file, { name, 0 }, history, diags };
	table_reader_t *table = NULL;
	char *line;

	while (!table && (line = lines_next(&lines)))
		table = table_open(&lines, line, fields, OUTAGE_FIELDS);
	if (table)
		read_table(table, part);
	else if (!diags->errors)
		diag_error(
			diags, (where_t) { name, 0 },
			"the file has no header such as NodeName|TimeStart|TimeEnd; write it with sacctmgr --parsable2, and without --noheader");
	free(lines.buffer);

	/* The report's skipped lines are those of the jobs' file. */
	memcpy(history->skipped, before.skipped, sizeof(before.skipped));
	history->parts |= part;
}

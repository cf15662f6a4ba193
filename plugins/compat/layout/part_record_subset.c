/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/layout/layout.h"

/* A row with nothing in it is NULL, which spares cons_tres its passes. */
static bitstr_t **cut_row(bitstr_t **row, const ints_t *nodes, bool keep_empty)
{
	bitstr_t **cut = NULL;

	for (int i = 0; row && i < nodes->count; i++) {
		bitstr_t *cores = row[nodes->at[i]];

		if (!cores || (!keep_empty && bit_ffs(cores) < 0))
			continue;
		if (!cut)
			cut = build_core_array();
		cut[nodes->at[i]] = bit_copy(cores);
	}
	return cut;
}

static part_res_record_t *cut_parts(const part_res_record_t *part,
				    const ints_t *nodes, bool keep_empty)
{
	part_res_record_t *first = NULL, **next = &first;

	for (; part; part = part->next) {
		part_res_record_t *cut = xmalloc(sizeof(*cut));

		cut->part_ptr = part->part_ptr;
		cut->num_rows = part->num_rows;
		if (part->row)
			cut->row = xcalloc(part->num_rows, sizeof(*cut->row));
		for (int i = 0; part->row && i < part->num_rows; i++)
			cut->row[i].row_bitmap = cut_row(
				part->row[i].row_bitmap, nodes, keep_empty);
		*next = cut;
		next = &cut->next;
	}
	return first;
}

static void free_parts(part_res_record_t *part)
{
	while (part) {
		part_res_record_t *next = part->next;

		for (int i = 0; part->row && i < part->num_rows; i++)
			free_core_array(&part->row[i].row_bitmap);
		xfree(part->row);
		xfree(part);
		part = next;
	}
}

/* Other threads read the record, unless the caller has the node write lock. */
static bool may_swap_record(const job_test_args_t *call)
{
	return call->mode == SELECT_MODE_RUN_NOW ||
	       (call->mode == SELECT_MODE_WILL_RUN &&
		(call->job->bit_flags & BACKFILL_TEST));
}

int part_record_subset_test(const job_test_args_t *call)
{
	part_res_record_t *whole;
	ints_t nodes;
	int rc;

	if (!may_swap_record(call))
		return stock_test(call);
	whole = stock_rebuild_parts();
	nodes = bits_list(call->nodes);
	*stock.parts =
		cut_parts(whole, &nodes, stock_counts_by_partition(call->job));
	rc = stock_test(call);
	free_parts(*stock.parts);
	*stock.parts = whole;
	xfree(nodes.at);
	return rc;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/format.h"
#include "format/internal.h"

#define RANGE_MARK "; {range/1"
#define THROTTLE_MARK "; {throttle/1"

static void write_amounts(const model_t *model, const char *key,
			  const int *amounts, const ints_t *nodes,
			  char **record)
{
	char lower[16];

	snprintf(lower, sizeof(lower), "%s_on", key);
	xstrfmtcat(*record, " %s=%d", key,
		   number_highest(amounts, nodes->count));
	record_write_lower(model, lower, amounts, nodes, record);
}

void record_add_range(const model_t *model, char **record,
		      const share_range_t *range, const ints_t *nodes)
{
	if (!range->asked)
		return;
	xstrfmtcat(*record, RANGE_MARK " minimum=%d planned=%d asked=%d%s",
		   range->minimum, range->planned, range->asked,
		   range->is_exempt ? " exempt=1" : "");
	write_amounts(model, "least", range->least, nodes, record);
	write_amounts(model, "most", range->most, nodes, record);
	write_amounts(model, "swing", range->swing, nodes, record);
	xstrcat(*record, "}");
}

static const int *read_amounts(arena_t *arena, const model_t *model,
			       const char *data, const char *key,
			       const ints_t *nodes)
{
	return record_read_lower(
		arena, model, data, arena_printf(arena, "%s_on", key),
		(int) pairs_number(data, key, MOST_AMOUNT, 0), nodes);
}

share_range_t record_read_range(arena_t *arena, const model_t *model,
				const char *comment, const ints_t *nodes)
{
	const char *data = record_own_data(comment, RANGE_MARK);
	share_range_t range = { (int) pairs_number(data, "minimum", 100, 0),
				(int) pairs_number(data, "planned", 100, 0),
				(int) pairs_number(data, "asked", 100, 0),
				pairs_number(data, "exempt", 1, 0) };

	if (!range.minimum || range.planned < range.minimum ||
	    range.asked < range.planned)
		return (share_range_t) { 0 };
	range.least = read_amounts(arena, model, data, "least", nodes);
	range.most = read_amounts(arena, model, data, "most", nodes);
	range.swing = read_amounts(arena, model, data, "swing", nodes);
	return range;
}

void record_add_throttle(char **record, const throttle_note_t *note)
{
	xstrfmtcat(*record,
		   THROTTLE_MARK " share=%d pace=%d at=%" PRId64
				 " credit=%" PRId64 " given=%d}",
		   note->share, note->pace, (int64_t) note->at,
		   (int64_t) note->credit, note->given);
}

throttle_note_t record_read_throttle(const char *comment)
{
	const char *data = record_own_data(comment, THROTTLE_MARK);

	return (throttle_note_t) { (int) pairs_number(data, "share", 100, 0),
				   (int) pairs_number(data, "pace", 100, 100),
				   pairs_number(data, "at", UINT32_MAX, 0),
				   pairs_number(data, "credit", UINT32_MAX, 0),
				   (int) pairs_number(data, "given", INT_MAX,
						      0) };
}

time_t throttle_note_credit(const throttle_note_t *note, time_t now)
{
	return note->credit +
	       (MAX(now - note->at, 0) * (100 - note->pace) + 50) / 100;
}

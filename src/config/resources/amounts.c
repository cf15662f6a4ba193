/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/resources/resources.h"

static void report(reader_t *reader, const resource_t *resource,
		   const item_t *item, const char *key, amount_fault_t fault)
{
	const char *unit = resource->unit, *mend = "write digits only";

	if (unit)
		mend = arena_printf(
			reader->scratch,
			"%s is counted in %s, so write it as in 12500 or %s",
			resource->name, unit, amount_text(12500, unit).text);
	else if (fault == AMOUNT_WRONG_UNIT)
		mend = "drop the unit, or give the resource one, as in \"unit: W\"";
	diag_error(reader->diags, item->where, "%s is \"%.40s\", which %s; %s",
		   key, item->text, amount_describe(fault), mend);
}

bool amounts_read(reader_t *reader, const resource_t *resource,
		  const item_t *item, const char *key, int64_t least,
		  int64_t most, int64_t *value)
{
	const char *text = item ? item->text : NULL;
	amount_fault_t fault;

	if (!text || !resource->unit || !text[strspn(text, "-0123456789")])
		return item_number(reader, item, key, least, most, value);
	if ((fault = amount_parse(text, resource->unit, most, value)))
		report(reader, resource, item, key, fault);
	return !fault;
}

int64_t amounts_read_exact(reader_t *reader, const resource_t *resource,
			   const item_t *item, const char *key)
{
	const char *text = item_text(reader, item, key);
	amount_fault_t fault;
	int64_t exact = 0;

	if (text && !text[strspn(text, "-0123456789")])
		return item_number(reader, item, key, 0, MOST_AMOUNT, &exact)
			       ? exact * EXACT_ONE
			       : 0;
	if (text && (fault = amount_parse_exact(text, resource->unit,
						MOST_AMOUNT, &exact)))
		report(reader, resource, item, key, fault);
	return exact;
}

const char *amounts_read_unit(reader_t *reader, const item_t *item)
{
	const char *unit = item_text(reader, item, "unit");
	bool plain = unit && *unit && strlen(unit) <= LONGEST_UNIT;

	for (const char *c = unit; plain && *c; c++)
		plain = isalpha((unsigned char) *c);
	if (unit && !plain)
		diag_error(
			reader->diags, item->where,
			"unit \"%.40s\" is not usable; write up to %d letters, such as W",
			unit, LONGEST_UNIT);
	return plain ? arena_strdup(reader->model->arena, unit) : NULL;
}

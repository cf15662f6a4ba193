/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

#include <json.h>

#define CHUNK 65536

/* Where each field is in a job. Slurm's versions add fields, and move few. */
static const char *const pointers[COLUMNS] = {
	[COLUMN_ID] = "/job_id",
	[COLUMN_SUBMIT] = "/time/submission",
	[COLUMN_ELIGIBLE] = "/time/eligible",
	[COLUMN_START] = "/time/start",
	[COLUMN_END] = "/time/end",
	[COLUMN_ELAPSED_RAW] = "/time/elapsed",
	[COLUMN_LIMIT_RAW] = "/time/limit",
	[COLUMN_STATE] = "/state/current",
	[COLUMN_NODES] = "/allocation_nodes",
	[COLUMN_NODE_LIST] = "/nodes",
	[COLUMN_TRES] = "/tres/allocated",
	[COLUMN_PARTITION] = "/partition",
	[COLUMN_LICENCES] = "/licenses",
	[COLUMN_SEGMENT] = "/segment_size",
	[COLUMN_USER] = "/user",
	[COLUMN_ACCOUNT] = "/account",
	[COLUMN_ASSOCIATION] = "/association/id",
	[COLUMN_QOS] = "/qos",
	[COLUMN_PRIORITY] = "/priority",
	[COLUMN_CONSTRAINTS] = "/constraints",
	[COLUMN_RESERVATION] = "/reservation/name",
	[COLUMN_EXCLUSIVE] = "/exclusive",
	[COLUMN_SUBMIT_LINE] = "/submit_line",
};

/* A month of jobs is gigabytes, so json-c is given one value at a time. */
typedef struct {
	lines_t *lines;
	json_tokener *tokener;
	char chunk[CHUNK];
	int at;
	int length;
} json_stream_t;

static bool has_more(json_stream_t *stream)
{
	if (stream->at == stream->length) {
		stream->length = (int) fread(stream->chunk, 1, CHUNK,
					     stream->lines->file);
		stream->at = 0;
	}
	return stream->length && !stream->lines->diags->errors;
}

static void advance(json_stream_t *stream, int count)
{
	while (count--)
		stream->lines->where.line +=
			stream->chunk[stream->at++] == '\n';
}

/* Passes over blanks, and over that letter if it comes next. */
static bool take(json_stream_t *stream, char letter)
{
	while (has_more(stream) &&
	       isspace((unsigned char) stream->chunk[stream->at]))
		advance(stream, 1);
	if (!has_more(stream) || stream->chunk[stream->at] != letter)
		return false;
	advance(stream, 1);
	return true;
}

static void refuse(json_stream_t *stream, const char *cause)
{
	if (!stream->lines->diags->errors)
		diag_error(stream->lines->diags, stream->lines->where,
			   "the JSON %s%s; write it again with sacct --json",
			   stream->length ? "has a fault: " : "is cut off",
			   stream->length ? cause : "");
}

/* The caller puts it. It may be NULL. */
static json_object *next_value(json_stream_t *stream)
{
	enum json_tokener_error status = json_tokener_continue;
	json_object *value = NULL;

	json_tokener_reset(stream->tokener);
	while (status == json_tokener_continue && has_more(stream)) {
		value = json_tokener_parse_ex(stream->tokener,
					      stream->chunk + stream->at,
					      stream->length - stream->at);
		status = json_tokener_get_error(stream->tokener);
		advance(stream, stream->tokener->char_offset);
	}
	if (status != json_tokener_success)
		refuse(stream, json_tokener_error_desc(status));
	return value;
}

static const char *text_at(json_object *object, const char *key)
{
	const char *text =
		json_object_get_string(json_object_object_get(object, key));

	return text ? text : "";
}

/*
 * A list is of states or of TRES, and an object is a number that may be unset.
 */
static char *text_of(json_object *value)
{
	char *text = xstrdup("");

	if (json_object_is_type(value, json_type_object) &&
	    json_object_get_boolean(json_object_object_get(value, "set")))
		xstrcat(text, text_at(value, "number"));
	else if (value && !json_object_is_type(value, json_type_object) &&
		 !json_object_is_type(value, json_type_array))
		xstrcat(text, json_object_get_string(value));
	for (size_t i = 0; json_object_is_type(value, json_type_array) &&
			   i < json_object_array_length(value);
	     i++) {
		json_object *item = json_object_array_get_idx(value, i);

		if (json_object_is_type(item, json_type_string))
			xstrfmtcat(text, "%s%s", i ? "," : "",
				   json_object_get_string(item));
		else
			xstrfmtcat(text, "%s%s%s%s=%s", i ? "," : "",
				   text_at(item, "type"),
				   *text_at(item, "name") ? "/" : "",
				   text_at(item, "name"),
				   text_at(item, "count"));
	}
	return text;
}

static void read_job(json_stream_t *stream, step_memory_t *memory)
{
	table_row_t row = { stream->lines, stream->lines->where.line,
			    sacct_fields };
	json_object *job = next_value(stream), *value;
	int components = !json_pointer_get(job, "/het/job_id", &value) &&
			 json_object_get_int64(value);
	int count = stream->lines->history->count;

	for (int i = 0; i < COLUMNS; i++) {
		if (pointers[i] && !json_pointer_get(job, pointers[i], &value))
			row.cells[i] = text_of(value);
	}
	if (!row.cells[COLUMN_SUBMIT])
		refuse(stream, "a job lacks time.submission");
	if (!stream->lines->diags->errors)
		sacct_read_job(&row, memory);
	if (stream->lines->history->count > count)
		stream->lines->history->components += components;
	for (int i = 0; i < COLUMNS; i++)
		xfree(row.cells[i]);
	json_object_put(job);
}

static void read_jobs(json_stream_t *stream)
{
	step_memory_t memory = { NONE };

	if (!take(stream, '['))
		refuse(stream, "jobs is no list");
	for (int i = 0; !stream->lines->diags->errors && !take(stream, ']');
	     i++) {
		if (i && !take(stream, ','))
			refuse(stream, "a comma is missing");
		if (!take(stream, ']'))
			read_job(stream, &memory);
		else
			return;
	}
}

static void read_member(json_stream_t *stream)
{
	json_object *key = next_value(stream);

	if (!take(stream, ':'))
		refuse(stream, "a colon is missing");
	else if (!xstrcmp(json_object_get_string(key), "jobs"))
		read_jobs(stream);
	else
		json_object_put(next_value(stream));
	json_object_put(key);
}

void sacct_read_json(lines_t *lines)
{
	json_stream_t *stream = xmalloc(sizeof(*stream));

	stream->lines = lines;
	stream->tokener = json_tokener_new();
	lines->where.line++;
	while (take(stream, '{') && !take(stream, '}')) {
		do
			read_member(stream);
		while (take(stream, ','));
		if (!take(stream, '}'))
			refuse(stream, "a comma is missing");
	}
	if (has_more(stream) && lines->history->count)
		refuse(stream, "text follows its end");
	json_tokener_free(stream->tokener);
	xfree(stream);
}

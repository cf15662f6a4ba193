/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

enum {
	SWF_JOB,
	SWF_SUBMIT,
	SWF_WAIT,
	SWF_RUN,
	SWF_PROCESSORS,
	SWF_CPU_TIME,
	SWF_MEMORY,
	SWF_PROCESSORS_ASKED,
	SWF_TIME_ASKED,
	SWF_MEMORY_ASKED,
	SWF_STATUS,
	SWF_FIELDS, /* that are looked at; seven more follow */
};

#define STATUS_FIRST_PIECE 2
#define STATUS_LAST_PIECE 4
#define STATUS_CANCELLED 5

/* Of those that must be numbers. */
static const char *const field_names[SWF_FIELDS] = {
	[SWF_SUBMIT] = "submit time",
	[SWF_WAIT] = "wait time",
	[SWF_RUN] = "run time",
	[SWF_PROCESSORS] = "allocated processors",
	[SWF_PROCESSORS_ASKED] = "requested processors",
	[SWF_TIME_ASKED] = "requested time",
	[SWF_STATUS] = "status",
};

typedef struct {
	int64_t nodes;
	int64_t processors;
} machine_t;

static void read_header(const char *line, const char *key, int64_t *value)
{
	size_t length = strlen(key);

	line += strspn(line, ";" BLANKS);
	if (!strncasecmp(line, key, length))
		*value =
			MIN(strtoll(line + length, NULL, 10), MOST_UNITS_A_JOB);
}

/* Fractions are dropped. */
static bool read_fields(const lines_t *lines, char *line, int64_t *fields)
{
	for (int i = 0; i < SWF_FIELDS; i++) {
		char *word = strtok_r(i ? NULL : line, BLANKS, &line),
		     *end = word;
		double value = word ? strtod(word, &end) : 0;

		if (!field_names[i])
			continue;
		if (!word) {
			diag_error(
				lines->diags, lines->where,
				"field %d, the %s, is missing; an SWF line has 18",
				i + 1, field_names[i]);
			return false;
		}
		if (*end || !(value >= -1 && value < (double) MOST_SECONDS)) {
			diag_error(
				lines->diags, lines->where,
				"field %d, the %s, is \"%.40s\"; write a number, or -1 if it is unknown",
				i + 1, field_names[i], word);
			return false;
		}
		fields[i] = (int64_t) value;
	}
	return true;
}

static int nodes_for(const machine_t *machine, int64_t processors)
{
	processors = MIN(processors, MOST_UNITS_A_JOB);
	if (machine->nodes <= 0 || machine->processors <= machine->nodes)
		return (int) processors;
	return (int) divide_up(processors * machine->nodes,
			       machine->processors);
}

static void read_job(const lines_t *lines, const machine_t *machine,
		     const int64_t *fields)
{
	int64_t processors = fields[SWF_PROCESSORS] > 0
				     ? fields[SWF_PROCESSORS]
				     : fields[SWF_PROCESSORS_ASKED];
	int64_t status = fields[SWF_STATUS];
	int line = lines->where.line;

	if (status >= STATUS_FIRST_PIECE && status <= STATUS_LAST_PIECE)
		history_skip(lines, SKIP_PIECE, line);
	else if (status == STATUS_CANCELLED && fields[SWF_RUN] <= 0)
		history_skip(lines, SKIP_NEVER_RAN, line);
	else if (fields[SWF_SUBMIT] < 0 || fields[SWF_RUN] < 0 ||
		 processors <= 0)
		history_skip(lines, SKIP_UNKNOWN, line);
	else
		history_add(
			lines,
			&(past_job_t) {
				.line = line,
				.submit = fields[SWF_SUBMIT],
				.start = fields[SWF_WAIT] < 0
						 ? NO_START
						 : fields[SWF_SUBMIT] +
							   fields[SWF_WAIT],
				.run = fields[SWF_RUN],
				.minutes = (int) divide_up(
					MIN(fields[SWF_TIME_ASKED], MOST_RUN),
					60),
				.nodes = nodes_for(machine, processors),
			});
}

/* A comment, or figures with blanks between them. */
static bool is_swf(const char *line)
{
	const char *first = line + strspn(line, BLANKS),
		   *second = first + strspn(first, DIGITS);

	return *first == ';' ||
	       (second > first && isblank((unsigned char) *second) &&
		isdigit((unsigned char) second[strspn(second, BLANKS "-")]) &&
		!strpbrk(line, "|:"));
}

bool swf_read(lines_t *lines, char *line)
{
	machine_t machine = { 0 };
	int64_t fields[SWF_FIELDS];

	if (!is_swf(line))
		return false;
	lines->history->parts |= HAS_ELAPSED;
	do {
		if (*(line = text_trim(line)) == ';') {
			read_header(line, "MaxNodes:", &machine.nodes);
			read_header(line, "MaxProcs:", &machine.processors);
		} else if (read_fields(lines, line, fields)) {
			read_job(lines, &machine, fields);
		}
	} while ((line = lines_next(lines)));
	return true;
}

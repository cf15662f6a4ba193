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
	SWF_FIELDS, /* that are read; seven more follow */
};

#define STATUS_FIRST_PIECE 2
#define STATUS_LAST_PIECE 4
#define STATUS_CANCELLED 5

static const char *const field_names[] = {
	"job number",
	"submit time",
	"wait time",
	"run time",
	"allocated processors",
	"mean CPU time",
	"used memory",
	"requested processors",
	"requested time",
	"requested memory",
	"status",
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
		history_skip(lines->history, SKIP_PIECE, line);
	else if (status == STATUS_CANCELLED && fields[SWF_RUN] <= 0)
		history_skip(lines->history, SKIP_NEVER_RAN, line);
	else if (fields[SWF_SUBMIT] < 0 || fields[SWF_RUN] < 0 ||
		 processors <= 0)
		history_skip(lines->history, SKIP_UNKNOWN, line);
	else
		history_add(
			lines->history,
			&(past_job_t) {
				.line = line,
				.submit = fields[SWF_SUBMIT],
				.run = MIN(fields[SWF_RUN], MOST_RUN),
				.minutes = (int) divide_up(
					MIN(fields[SWF_TIME_ASKED], MOST_RUN),
					60),
				.nodes = nodes_for(machine, processors),
			});
}

void swf_read(lines_t *lines)
{
	machine_t machine = { 0 };
	int64_t fields[SWF_FIELDS];
	char *line;

	while ((line = lines_next(lines))) {
		if (*line == ';') {
			read_header(line, "MaxNodes:", &machine.nodes);
			read_header(line, "MaxProcs:", &machine.processors);
		} else if (read_fields(lines, line, fields)) {
			read_job(lines, &machine, fields);
		}
	}
}

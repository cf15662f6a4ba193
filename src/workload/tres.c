/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

#define MEGABYTE (1 << 20)
#define MOST_GRES 16 /* names and types, of one job */
#define GRES "gres/"
#define LICENCE "license/"

typedef struct {
	const char *typed; /* name or name:type */
	int64_t count;
} gres_total_t;

typedef struct {
	gres_total_t gres[MOST_GRES];
	int gres_count;
	char *licences; /* xmalloced */
	int64_t joules;
} tres_list_t;

static int64_t in_megabytes(const char *text, int64_t count)
{
	return strpbrk(text, "KMGT") ? count / MEGABYTE : count;
}

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/*
 * Returns false for a TRES that a replay has no use for. Two of the GRES are
 * only readings.
 */
static bool read_item(tres_list_t *list, const char *name, const char *text,
		      past_job_t *job)
{
	int64_t count;
	int units;

	if (!value_count(text, strcmp(name, "energy") ? 1024 : 1000, &count))
		return !strcmp(name, "energy");
	units = (int) MIN(count, MOST_UNITS_A_JOB);
	if (!strcmp(name, "mem"))
		job->megabytes = in_megabytes(text, count);
	else if (!strcmp(name, "cpu"))
		job->cpus = job->cpus ? job->cpus : units;
	else if (!strcmp(name, "billing"))
		job->billing = units;
	else if (!strcmp(name, "energy"))
		list->joules = count;
	else if (starts_with(name, LICENCE))
		xstrfmtcat(list->licences, "%s%s:%d", list->licences ? "," : "",
			   name + strlen(LICENCE), units);
	else if (!strcmp(name, GRES "gpumem") || !strcmp(name, GRES "gpuutil"))
		return true;
	else if (starts_with(name, GRES) && list->gres_count < MOST_GRES)
		list->gres[list->gres_count++] =
			(gres_total_t) { name + strlen(GRES), units };
	else
		return !strcmp(name, "node");
	return true;
}

/* Over the items of that one's name: those with a type, or the one without. */
static int64_t sum_of(const tres_list_t *list, const gres_total_t *one,
		      bool typed)
{
	size_t length = strcspn(one->typed, ":");
	int64_t sum = 0;

	for (int i = 0; i < list->gres_count; i++) {
		const char *other = list->gres[i].typed;

		if (!strncmp(other, one->typed, length) &&
		    other[length] == (typed ? ':' : '\0'))
			sum += list->gres[i].count;
	}
	return sum;
}

/*
 * The types stand if they make up the total, since a site may account for only
 * some.
 */
static void set_gres(history_t *history, const tres_list_t *list,
		     past_job_t *job)
{
	char *text = NULL;

	for (int i = 0; i < list->gres_count; i++) {
		const gres_total_t *one = &list->gres[i];
		const char *type = strchr(one->typed, ':');

		if (!one->count || !!type != (sum_of(list, one, true) >=
					      sum_of(list, one, false)))
			continue;
		xstrfmtcat(text, "%s%s=%" PRId64, text ? "," : "", one->typed,
			   one->count);
		if (strcmp(one->typed, "gpu") != 0 &&
		    !starts_with(one->typed, "gpu:"))
			continue;
		job->gpu_type = type && !job->gpus
					? history_keep(history, type + 1)
					: NULL;
		job->gpus += (int) one->count;
	}
	job->gres = history_keep(history, text);
	xfree(text);
}

int64_t tres_read(history_t *history, char *text, past_job_t *job)
{
	tres_list_t list = { 0 };
	char *item;

	while ((item = strsep(&text, ","))) {
		const char *name = text_trim(strsep(&item, "="));

		if (*name &&
		    (!item || !read_item(&list, name, text_trim(item), job)))
			names_add(&history->unused, name);
	}
	set_gres(history, &list, job);
	if (!job->licences)
		job->licences = history_keep(history, list.licences);
	xfree(list.licences);
	return list.joules;
}

/*
 * Before 21.08 it ends in c or n, for each CPU or node. Since then it is the
 * total.
 */
bool tres_read_memory(const char *text, past_job_t *job)
{
	size_t length = strcspn(text, "cn?");
	int each = text[length] == 'c'	 ? job->cpus
		   : text[length] == 'n' ? job->nodes
					 : 1;
	char amount[32];
	int64_t count = 0;

	snprintf(amount, sizeof(amount), "%.*s", (int) length, text);
	if (length && !value_count(amount, 1024, &count))
		return false;
	count = in_megabytes(amount, count);
	job->megabytes = MIN(count, INT_MAX) * each;
	return true;
}

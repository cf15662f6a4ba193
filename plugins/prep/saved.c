/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "prep/saved.h"

#include <glob.h>
#include <unistd.h>

#include "compat/node.h"

#define PREFIX "strata_limit."
#define TAG "strata/1 saved "

static char *path_of(const device_t *device)
{
	return xstrdup_printf("%s/" PREFIX "%s%u", node_spool(),
			      device->driver->name, device->number);
}

/* It need not be synced: a crash of the machine resets the limits too. */
bool saved_write(const saved_limit_t *saved)
{
	char *path = path_of(&saved->device),
	     *draft = xstrdup_printf("%s/strata_draft", node_spool());
	FILE *file = fopen(draft, "we");
	bool is_written;

	if (file)
		fprintf(file, TAG "job=%u found=%" PRId64 " set=%" PRId64 "\n",
			saved->job_id, saved->found, saved->set);
	is_written = file && !fclose(file) && !rename(draft, path);
	xfree(draft);
	xfree(path);
	return is_written;
}

void saved_remove(const saved_limit_t *saved)
{
	char *path = path_of(&saved->device);

	unlink(path);
	xfree(path);
}

static int64_t number_after(const char *text, const char *key)
{
	const char *pair = strstr(text, key);

	return pair ? strtoll(pair + strlen(key), NULL, 10) : 0;
}

static bool read_saved(const char *path, saved_limit_t *saved)
{
	static const device_driver_t *const drivers[] = { &nvml_driver,
							  &hwmon_driver,
							  &rapl_driver };
	const char *name = basename(path) + strlen(PREFIX);
	FILE *file = fopen(path, "re");
	char line[256] = "";
	bool is_read = file && fgets(line, sizeof(line), file) &&
		       !strncmp(line, TAG, strlen(TAG));

	if (file)
		fclose(file);
	*saved = (saved_limit_t) { .job_id = (uint32_t) number_after(line,
								     " job="),
				   number_after(line, " found="),
				   number_after(line, " set=") };
	for (int i = 0; i < COUNT_OF(drivers); i++) {
		if (!strncmp(name, drivers[i]->name, strlen(drivers[i]->name)))
			saved->device = (device_t) {
				drivers[i],
				(uint32_t) number_after(name, drivers[i]->name)
			};
	}
	return is_read && saved->device.driver && saved->job_id &&
	       saved->found > 0 && saved->set > 0;
}

int saved_list(saved_limit_t **all)
{
	char *pattern = xstrdup_printf("%s/" PREFIX "*", node_spool());
	glob_t found = { 0 };
	int count = 0;

	glob(pattern, 0, NULL, &found);
	*all = xcalloc(found.gl_pathc + 1, sizeof(**all));
	for (size_t i = 0; i < found.gl_pathc; i++) {
		if (read_saved(found.gl_pathv[i], &(*all)[count]))
			count++;
		else
			error("Strata: cannot read %s; put that device's limit back by hand, and remove the file",
			      found.gl_pathv[i]);
	}
	globfree(&found);
	xfree(pattern);
	return count;
}

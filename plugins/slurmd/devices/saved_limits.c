/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "slurmd/devices/devices.h"

#include <glob.h>
#include <sys/file.h>

#define FILE_NAME "strata_holds"
#define HEADING "strata/1 holds "

/* Before FILE_NAME, each device had a file of its own. */
#define DEVICE_FILE "strata_limit."
#define DEVICE_HEADING "strata/1 saved "

typedef struct {
	char text[512];
} line_t;

device_t device_named(const char *name)
{
	static const device_driver_t *const drivers[] = { &nvml_driver,
							  &hwmon_driver,
							  &rapl_driver };

	for (int i = 0; i < COUNT_OF(drivers); i++) {
		size_t length = strlen(drivers[i]->name);
		char *end;
		long number;

		if (strncmp(name, drivers[i]->name, length) != 0)
			continue;
		number = strtol(name + length, &end, 10);
		if (end > name + length && (!*end || *end == ' '))
			return (device_t) { drivers[i], (uint32_t) number };
	}
	return (device_t) { 0 };
}

static line_t first_line(const char *path)
{
	FILE *file = fopen(path, "re");
	line_t line = { "" };

	if (file && !fgets(line.text, sizeof(line.text), file))
		*line.text = '\0';
	if (file)
		fclose(file);
	return line;
}

static line_t boot_id(void)
{
	return first_line("/proc/sys/kernel/random/boot_id");
}

static void write_lines(FILE *file, const device_limits_t *limits)
{
	line_t boot = boot_id();

	fprintf(file, HEADING "boot=%.*s\n", (int) strcspn(boot.text, "\n"),
		boot.text);
	FOR_EACH (const held_device_t, held, limits->devices,
		  limits->device_count)
		fprintf(file,
			"device %s%u found=%" PRId64 " usual=%" PRId64
			" set=%" PRId64 " was=%" PRId64 " persisted=%d\n",
			held->device.driver->name, held->device.number,
			held->found, held->usual, held->set, held->was,
			held->was_made_persistent);
	FOR_EACH (const held_job_t, job, limits->jobs, limits->job_count) {
		fprintf(file,
			"job id=%u suspended=%d lacking=%" PRId64
			" planned=%d share=%d\n",
			job->id, job->is_suspended, job->lacking, job->planned,
			job->share);
		FOR_EACH (const device_use_t, use, job->uses, job->count)
			fprintf(file,
				"use %s%u die=%d cut=%" PRId64 " owed=%" PRId64
				" rate=%" PRId64 " asked=%" PRId64
				" most_owed=%" PRId64 "\n",
				use->device.driver->name, use->device.number,
				use->die, use->cut, use->owed, use->rate,
				use->asked, use->most_owed);
	}
}

/* It need not be synced: a crash of the machine resets the limits too. */
bool saved_write(const char *spool, const device_limits_t *limits)
{
	char *path = xstrdup_printf("%s/" FILE_NAME, spool);
	char *draft = xstrdup_printf("%s.new", path);
	FILE *file = NULL;
	bool is_written = !limits->job_count && !limits->device_count;

	if (is_written) {
		unlink(path);
	} else if ((file = fopen(draft, "we"))) {
		write_lines(file, limits);
		is_written = !fclose(file) && !rename(draft, path);
	}
	xfree(draft);
	xfree(path);
	return is_written;
}

static int64_t number_in(const line_t *line, const char *key)
{
	return pairs_number(line->text, key, INT64_MAX, 0);
}

static bool read_line(const line_t *line, device_limits_t *limits)
{
	const char *rest = strchrnul(line->text, ' ');
	device_t device = device_named(rest + !!*rest);
	held_job_t *job =
		limits->job_count ? &limits->jobs[limits->job_count - 1] : NULL;

	if (!xstrncmp(line->text, "job ", strlen("job ")))
		*XPUSH(limits->jobs, limits->job_count) = (held_job_t) {
			(uint32_t) number_in(line, "id"),
			.lacking = number_in(line, "lacking"),
			.is_suspended = number_in(line, "suspended"),
			.planned = (int) number_in(line, "planned"),
			.share = (int) number_in(line, "share")
		};
	else if (device.driver &&
		 !xstrncmp(line->text, "device ", strlen("device ")))
		*XPUSH(limits->devices, limits->device_count) =
			(held_device_t) { device,
					  number_in(line, "found"),
					  number_in(line, "usual"),
					  number_in(line, "set"),
					  number_in(line, "was"),
					  number_in(line, "persisted") };
	else if (device.driver && job)
		*XPUSH(job->uses, job->count) =
			(device_use_t) { device,
					 (int) number_in(line, "die"),
					 number_in(line, "cut"),
					 number_in(line, "owed"),
					 number_in(line, "rate"),
					 number_in(line, "asked"),
					 number_in(line, "most_owed") };
	else
		return false;
	return true;
}

static void complain(const device_limits_t *limits, const char *path)
{
	char *text = xstrdup_printf(
		"cannot read all of %s; check the devices' limits by hand",
		path);

	limits->log(true, text);
	xfree(text);
}

static void read_file(const char *path, device_limits_t *limits)
{
	FILE *file = fopen(path, "re");
	line_t heading = { "" }, line;
	bool is_sound;

	if (!file)
		return;
	is_sound = fgets(heading.text, sizeof(heading.text), file) &&
		   !strncmp(heading.text, HEADING, strlen(HEADING));
	while (is_sound && fgets(line.text, sizeof(line.text), file))
		is_sound = read_line(&line, limits);
	fclose(file);
	if (!is_sound)
		complain(limits, path);
	/* No job outlives a reboot. */
	if (!strstr(heading.text, boot_id().text))
		device_limits_drop_jobs(limits);
}

static bool read_device_file(const char *path, device_limits_t *limits)
{
	device_t device = device_named(basename(path) + strlen(DEVICE_FILE));
	line_t line = first_line(path);
	uint32_t id = (uint32_t) number_in(&line, "job");
	int64_t found = number_in(&line, "found");
	int64_t set = number_in(&line, "set");
	held_job_t *job = device_limits_find(limits, id);

	if (strncmp(line.text, DEVICE_HEADING, strlen(DEVICE_HEADING)) != 0 ||
	    !device.driver || !id || set <= 0 || found <= set)
		return false;
	*XPUSH(limits->devices, limits->device_count) =
		(held_device_t) { device, found, found, set, set };
	if (!job)
		*(job = XPUSH(limits->jobs, limits->job_count)) =
			(held_job_t) { id };
	*XPUSH(job->uses, job->count) =
		(device_use_t) { device, 0, found - set, found - set };
	return true;
}

static void migrate_device_files(const char *spool, device_limits_t *limits)
{
	char *pattern = xstrdup_printf("%s/" DEVICE_FILE "*", spool);
	glob_t found = { 0 };

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		if (!read_device_file(found.gl_pathv[i], limits))
			complain(limits, found.gl_pathv[i]);
		else if (saved_write(spool, limits))
			unlink(found.gl_pathv[i]);
	}
	globfree(&found);
	xfree(pattern);
}

void saved_read(const char *spool, device_limits_t *limits)
{
	char *path = xstrdup_printf("%s/" FILE_NAME, spool);

	read_file(path, limits);
	migrate_device_files(spool, limits);
	xfree(path);
}

int saved_lock(const char *spool, const char *name, int operation)
{
	char *path = xstrdup_printf("%s/%s", spool, name);
	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	if (fd >= 0 && flock(fd, operation)) {
		close(fd);
		fd = -1;
	}
	xfree(path);
	return fd;
}

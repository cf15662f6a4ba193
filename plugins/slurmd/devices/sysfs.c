/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "slurmd/devices/devices.h"

#include <glob.h>

sysfs_path_t sysfs_path(const char *format, ...)
{
	sysfs_path_t path;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path.text, sizeof(path.text), format, arguments);
	va_end(arguments);
	return path;
}

static FILE *open_first(const char *pattern, const char *mode)
{
	glob_t found;
	FILE *file = NULL;
	int error = ENOENT;

	if (!glob(pattern, 0, NULL, &found)) {
		file = fopen(found.gl_pathv[0], mode);
		error = errno;
	}
	globfree(&found);
	errno = error;
	return file;
}

int sysfs_read_line(const char *pattern, char *line, int size)
{
	FILE *file = open_first(pattern, "re");
	int error;

	*line = '\0';
	if (!file)
		return errno;
	error = !fgets(line, size, file) && ferror(file) ? errno : 0;
	fclose(file);
	line[strcspn(line, "\n")] = '\0';
	return error;
}

int sysfs_read(const char *pattern, int64_t *value)
{
	char text[32], *end;
	int error = sysfs_read_line(pattern, text, sizeof(text));

	*value = strtoll(text, &end, 10);
	return error || end > text ? error : ENODATA;
}

int sysfs_write(const char *pattern, int64_t value)
{
	FILE *file = open_first(pattern, "we");

	if (!file)
		return errno;
	fprintf(file, "%" PRId64 "\n", value);
	return fclose(file) ? errno : 0;
}

/*
 * A healthy GPU gives EPERM or EBUSY while it sleeps or resets, and EINVAL may
 * be the request's doing.
 */
device_status_t sysfs_status(int error, const char **why)
{
	*why = strerror(error);
	if (error == EIO || error == ENODEV || error == ETIMEDOUT)
		return DEVICE_FAULT;
	return error ? DEVICE_UNABLE : DEVICE_OK;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Preloaded into slurmd. An AMD GPU's cap gives EPERM unless its device is
 * open. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Thread_local int device = -1;

int open(const char *path, int flags, ...)
{
	va_list rest;
	int mode;

	va_start(rest, flags);
	mode = va_arg(rest, int);
	va_end(rest);
	if (strstr(path, "/dev/dri/renderD") != path)
		return (int) syscall(SYS_openat, AT_FDCWD, path, flags, mode);
	return device = (int) syscall(SYS_openat, AT_FDCWD, "/dev/null", flags,
				      0);
}

int close(int fd)
{
	device = fd == device ? -1 : device;
	return (int) syscall(SYS_close, fd);
}

FILE *fopen(const char *path, const char *mode)
{
	FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, __func__);

	if (device >= 0 || !strstr(path, "power1_cap"))
		return real(path, mode);
	errno = EPERM;
	return NULL;
}

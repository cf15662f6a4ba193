/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Preloaded into a client. Appends all that it receives to the file TAP. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static ssize_t tap(int fd, const void *bytes, ssize_t size)
{
	struct stat status;
	FILE *file = size > 0 && !fstat(fd, &status) && S_ISSOCK(status.st_mode)
			     ? fopen(getenv("TAP"), "a")
			     : NULL;

	if (file) {
		fwrite(bytes, 1, size, file);
		fclose(file);
	}
	return size;
}

ssize_t read(int fd, void *bytes, size_t size)
{
	return tap(fd, bytes, syscall(SYS_read, fd, bytes, size));
}

ssize_t recv(int fd, void *bytes, size_t size, int flags)
{
	return tap(fd, bytes,
		   syscall(SYS_recvfrom, fd, bytes, size, flags, NULL, NULL));
}

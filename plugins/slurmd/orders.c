/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "slurmd/internal.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "src/common/read_config.h"

#define MOST_BYTES (16 << 20)
#define READ_SECONDS 2

/* No order is so late. A lower serial after that comes of a clock set back. */
#define LATEST_SECONDS 600

static int folder = -1;
static int64_t last_serial;
static time_t last_order;
static time_t last_contact;

/* A lease must run out even if the clock is set back. */
static time_t seconds_since_boot(void)
{
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return now.tv_sec;
}

time_t orders_silence(void)
{
	return seconds_since_boot() - last_contact;
}

static void remove_links(bool all)
{
	DIR *listing = fdopendir(openat(folder, ".", O_RDONLY | O_CLOEXEC));
	const struct dirent *entry;

	while (listing && (entry = readdir(listing))) {
		if (all || strchr(entry->d_name, '.'))
			unlinkat(folder, entry->d_name, 0);
	}
	if (listing)
		closedir(listing);
}

/* slurmd connects as whoever sent the message, and any user may send one. */
static bool listen_at(int fd, const char *path)
{
	struct sockaddr_un address = { AF_UNIX };

	errno = ENAMETOOLONG;
	return snprintf(address.sun_path, sizeof(address.sun_path),
			"%s/" ORDER_SOCKET,
			path) < (int) sizeof(address.sun_path) &&
	       !bind(fd, (struct sockaddr *) &address, sizeof(address)) &&
	       !fchmodat(folder, ORDER_SOCKET, 0600, 0) &&
	       !fchownat(folder, ORDER_SOCKET, slurm_conf.slurm_user_id, -1,
			 AT_SYMLINK_NOFOLLOW) &&
	       !listen(fd, SOMAXCONN);
}

int orders_open(void)
{
	char *path = xstrdup_printf("%s/" ORDER_FOLDER, node_spool());
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	last_contact = seconds_since_boot();
	mkdir(path, 0755);
	folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (folder >= 0)
		remove_links(true);
	if (fd < 0 || folder < 0 || fchmod(folder, 0755) ||
	    !listen_at(fd, path)) {
		error("Strata: cannot listen in %s, so jobs here count at their full rate: %m",
		      path);
		if (fd >= 0)
			close(fd);
		fd = -1;
	}
	xfree(path);
	return fd;
}

static bool is_from_controller(int fd)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return !getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) &&
	       (!peer.uid || peer.uid == slurm_conf.slurm_user_id);
}

/* slurmd puts the sender's uid and a length before it. */
static char *read_message(int fd)
{
	struct timeval patience = { READ_SECONDS };
	uint32_t head[2], size;
	char *text;

	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (recv(fd, head, sizeof(head), MSG_WAITALL) != sizeof(head) ||
	    !(size = ntohl(head[1])) || size > MOST_BYTES)
		return NULL;
	text = xmalloc(size + 1);
	if (recv(fd, text, size, MSG_WAITALL) != size)
		xfree(text);
	return text;
}

static void read_jobs(char *words, order_t *order)
{
	for (char *word; (word = strsep(&words, " "));) {
		uint32_t id = (uint32_t) strtoul(word, &word, 10);
		const char *mark = strchr(word, ORDER_SHARE);
		int64_t share;

		if (!mark || number_parse(mark + 1, 100, &share))
			share = 0;
		*XPUSH(order->jobs, order->count) =
			(ordered_job_t) { id, *word == ORDER_SUSPENDED,
					  (int) share };
	}
}

/* After the heading, each line is a node's name and its jobs. */
static bool read_order(char *text, order_t *order)
{
	const char *heading = strsep(&text, "\n");

	*order = (order_t) { pairs_number(heading, "serial", INT64_MAX, NONE),
			     pairs_number(heading, "reach", 1, 0) };
	if (order->serial == NONE ||
	    xstrncmp(heading, ORDER_HEADING, strlen(ORDER_HEADING)))
		return false;
	if (order->serial <= last_serial &&
	    labs(time(NULL) - last_order) < LATEST_SECONDS)
		return false;
	for (char *line; (line = strsep(&text, "\n"));) {
		if (strcmp(strsep(&line, " "), node_name()) != 0)
			continue;
		read_jobs(line, order);
		last_serial = order->serial;
		last_order = time(NULL);
		return true;
	}
	return false;
}

bool orders_receive(int listener, order_t *order)
{
	int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
	bool is_heard = fd >= 0 && is_from_controller(fd);
	char *text = is_heard ? read_message(fd) : NULL;
	bool is_read = text && read_order(text, order);

	if (is_heard)
		last_contact = seconds_since_boot();
	if (fd >= 0)
		close(fd);
	xfree(text);
	return is_read;
}

/* xfrees the name. */
static bool add_link(char *name)
{
	bool is_made = !linkat(folder, ORDER_SOCKET, folder, name, 0);

	xfree(name);
	return is_made;
}

/* A missing link reads as a 0, so an answer that lacks one is never done. */
void orders_answer(const order_t *order, const int *numbers, int count)
{
	bool is_whole = true, all_zero = true;

	remove_links(false);
	for (int i = 0; i < count; i++) {
		all_zero &= !numbers[i];
		if (numbers[i])
			is_whole &= add_link(xstrdup_printf("%" PRId64 ".%d",
							    order->serial, i));
		for (int bit = 0; bit < ANSWER_BITS; bit++) {
			if (numbers[i] >> bit & 1)
				is_whole &= add_link(
					xstrdup_printf("%" PRId64 ".%d.%d",
						       order->serial, i, bit));
		}
	}
	if (all_zero)
		add_link(xstrdup_printf("%" PRId64 "." ORDER_ZEROS,
					order->serial));
	if (is_whole)
		add_link(xstrdup_printf("%" PRId64 "." ORDER_DONE,
					order->serial));
}

void orders_set_quiet(bool is_quiet)
{
	if (is_quiet)
		add_link(xstrdup(ORDER_QUIET));
	else
		unlinkat(folder, ORDER_QUIET, 0);
}

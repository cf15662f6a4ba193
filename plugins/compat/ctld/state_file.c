/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/ctld/ctld.h"

#include "src/common/state_save.h"

void state_file_write(const char *name, const char *bytes, size_t size)
{
	buf_t *buffer =
		create_buf(memcpy(xmalloc(size + 1), bytes, size), size);

	set_buf_offset(buffer, size);
	save_buf_to_state(name, buffer, NULL);
	FREE_NULL_BUFFER(buffer);
}

/* While a file is being replaced, only the old one has a name. */
static buf_t *open_file(const char *name)
{
	char *path =
		xstrdup_printf("%s/%s", slurm_conf.state_save_location, name);
	buf_t *file = create_mmap_buf(path);

	if (!file) {
		xstrcat(path, ".old");
		file = create_mmap_buf(path);
	}
	xfree(path);
	return file;
}

char *state_file_read(const char *name, size_t *size)
{
	buf_t *file = open_file(name);
	char *bytes;

	if (!file)
		return NULL;
	*size = size_buf(file);
	bytes = memcpy(xmalloc(*size + 1), get_buf_data(file), *size);
	FREE_NULL_BUFFER(file);
	return bytes;
}

buf_t *state_file_open_slurms(const char *name, uint16_t *protocol,
			      time_t *begun)
{
	buf_t *file = open_file(name);
	uint32_t unused;
	char *tag;

	/* A tag, the protocol, the time of the save, and the last id. */
	if (file &&
	    (unpackmem_ptr(&tag, &unused, file) || unpack16(protocol, file) ||
	     unpack_time(begun, file) || unpack32(&unused, file) ||
	     *protocol < SLURM_MIN_PROTOCOL_VERSION ||
	     *protocol > SLURM_PROTOCOL_VERSION))
		FREE_NULL_BUFFER(file);
	return file;
}

time_t state_file_jobs_saved(void)
{
	uint16_t protocol;
	time_t begun;
	buf_t *file = state_file_open_slurms("job_state", &protocol, &begun);

	if (!file)
		return 0;
	FREE_NULL_BUFFER(file);
	return begun;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* NVIDIA's GPUs. The library comes with the driver, and is opened on demand. */
#include <dlfcn.h>

#include "slurmd/devices/devices.h"

#define MILLIWATT 1000

enum {
	NVML_NOT_FOUND = 6,
	NVML_POWER_CABLES = 8,
	NVML_NO_DRIVER = 9,
	NVML_INTERRUPT = 11,
	NVML_GPU_LOST = 15,
	NVML_RESET_REQUIRED = 16,
	NVML_OTHER_DRIVER = 18,
	NVML_UNKNOWN = 999,
};

typedef struct {
	void *library;
	int (*init)(void);
	int (*shutdown)(void);
	int (*count)(unsigned *);
	int (*handle)(unsigned, void **);
	int (*minor)(void *, unsigned *);
	int (*limit)(void *, unsigned *);
	int (*usual)(void *, unsigned *);
	int (*range)(void *, unsigned *, unsigned *);
	int (*set)(void *, unsigned);
	int (*persists)(void *, int *);
	int (*persist)(void *, int);
} nvml_t;

static nvml_t nvml;

static device_status_t status_of(int code, const char **why)
{
	static char text[32];

	snprintf(text, sizeof(text), "NVML gives error %d", code);
	*why = text;
	if (code == NVML_POWER_CABLES || code == NVML_INTERRUPT ||
	    code == NVML_NO_DRIVER || code == NVML_GPU_LOST ||
	    code == NVML_RESET_REQUIRED || code == NVML_OTHER_DRIVER ||
	    code == NVML_UNKNOWN)
		return DEVICE_FAULT;
	return code ? DEVICE_UNABLE : DEVICE_OK;
}

#define FIND(member, name) (*(void **) &nvml.member = dlsym(library, name))

static device_status_t open_nvml(const char **why)
{
	void *library;
	device_status_t status = DEVICE_UNABLE;

	if (nvml.library)
		return DEVICE_OK;
	*why = "libnvidia-ml.so.1 is missing or too old";
	if (!(library = dlopen("libnvidia-ml.so.1", RTLD_NOW)))
		return status;
	if (FIND(init, "nvmlInit_v2") && FIND(shutdown, "nvmlShutdown") &&
	    FIND(count, "nvmlDeviceGetCount_v2") &&
	    FIND(handle, "nvmlDeviceGetHandleByIndex_v2") &&
	    FIND(minor, "nvmlDeviceGetMinorNumber") &&
	    FIND(limit, "nvmlDeviceGetPowerManagementLimit") &&
	    FIND(usual, "nvmlDeviceGetPowerManagementDefaultLimit") &&
	    FIND(range, "nvmlDeviceGetPowerManagementLimitConstraints") &&
	    FIND(set, "nvmlDeviceSetPowerManagementLimit"))
		status = status_of(nvml.init(), why);
	FIND(persists, "nvmlDeviceGetPersistenceMode");
	FIND(persist, "nvmlDeviceSetPersistenceMode");
	if (status)
		dlclose(library);
	else
		nvml.library = library;
	return status;
}

void nvml_close(void)
{
	if (!nvml.library)
		return;
	nvml.shutdown();
	dlclose(nvml.library);
	nvml.library = NULL;
}

/* A lost GPU hides its number, so its error counts only if no other has it. */
static device_status_t find_gpu(uint32_t number, void **gpu, const char **why)
{
	device_status_t status = open_nvml(why);
	int code = NVML_NOT_FOUND;
	unsigned count, minor;

	if (status || (status = status_of(nvml.count(&count), why)))
		return status;
	for (unsigned i = 0; i < count; i++) {
		int own = nvml.handle(i, gpu);

		if (own || (own = nvml.minor(*gpu, &minor)))
			code = own;
		else if (minor == number)
			return DEVICE_OK;
	}
	return status_of(code, why);
}

static device_status_t read_gpu(uint32_t number, power_limit_t *limit,
				const char **why)
{
	unsigned now, usual, least, most;
	void *gpu = NULL;
	device_status_t status = find_gpu(number, &gpu, why);

	if (status || (status = status_of(nvml.limit(gpu, &now), why)) ||
	    (status = status_of(nvml.usual(gpu, &usual), why)) ||
	    (status = status_of(nvml.range(gpu, &least, &most), why)))
		return status;
	*limit = (power_limit_t) { (int64_t) now * MILLIWATT,
				   (int64_t) usual * MILLIWATT,
				   (int64_t) least * MILLIWATT };
	return DEVICE_OK;
}

static device_status_t write_gpu(uint32_t number, int64_t limit,
				 const char **why)
{
	void *gpu = NULL;
	device_status_t status = find_gpu(number, &gpu, why);

	return status ? status
		      : status_of(nvml.set(gpu, (unsigned) (limit / MILLIWATT)),
				  why);
}

static bool persist(uint32_t number, bool on)
{
	const char *why;
	void *gpu = NULL;
	int is_on;

	return !find_gpu(number, &gpu, &why) && nvml.persists && nvml.persist &&
	       !nvml.persists(gpu, &is_on) && !!is_on != on &&
	       !nvml.persist(gpu, on);
}

const device_driver_t nvml_driver = { "nvidia", read_gpu, write_gpu, persist };

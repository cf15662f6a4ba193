/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Stands in for libnvidia-ml.so.1. Its state is in NODE_FILES/nvml: limitN, in
 * milliwatts, persistsN, and the codes that calls return: initN with N 0,
 * handleN, getN, setN. Its indices run the other way from the minor numbers,
 * which are the N.
 */
#include <stdio.h>
#include <stdlib.h>

#define GPUS 4
#define LEAST 200000
#define USUAL 700000

enum {
	UNINITIALISED = 1,
	INVALID = 2,
};

static unsigned minors[GPUS] = { 3, 2, 1, 0 };
static int users;

static FILE *open_state(const char *name, unsigned minor, const char *mode)
{
	char path[4096];

	snprintf(path, sizeof(path), "%s/nvml/%s%u", getenv("NODE_FILES"), name,
		 minor);
	return fopen(path, mode);
}

static int state(const char *name, unsigned minor)
{
	FILE *file = open_state(name, minor, "r");
	int value = 0;

	if (file && fscanf(file, "%d", &value) != 1)
		value = 0;
	if (file)
		fclose(file);
	return value;
}

static int error_of(const char *call, const unsigned *gpu)
{
	return users ? state(call, *gpu) : UNINITIALISED;
}

int nvmlInit_v2(void)
{
	int code = state("init", 0);

	users += !code;
	return code;
}

int nvmlShutdown(void)
{
	return users ? (users--, 0) : UNINITIALISED;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
	*count = GPUS;
	return users ? 0 : UNINITIALISED;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, unsigned **gpu)
{
	return index < GPUS ? error_of("handle", *gpu = &minors[index])
			    : INVALID;
}

int nvmlDeviceGetMinorNumber(const unsigned *gpu, unsigned *minor)
{
	*minor = *gpu;
	return users ? 0 : UNINITIALISED;
}

int nvmlDeviceGetPowerManagementLimit(const unsigned *gpu, unsigned *limit)
{
	*limit = state("limit", *gpu);
	return error_of("get", gpu);
}

int nvmlDeviceGetPowerManagementDefaultLimit(const unsigned *gpu,
					     unsigned *limit)
{
	*limit = USUAL;
	return error_of("get", gpu);
}

int nvmlDeviceGetPowerManagementLimitConstraints(const unsigned *gpu,
						 unsigned *least,
						 unsigned *most)
{
	*least = LEAST;
	*most = USUAL;
	return error_of("get", gpu);
}

int nvmlDeviceSetPowerManagementLimit(const unsigned *gpu, unsigned limit)
{
	int code =
		limit < LEAST || limit > USUAL ? INVALID : error_of("set", gpu);
	FILE *file = code ? NULL : open_state("limit", *gpu, "w");

	if (file) {
		fprintf(file, "%u\n", limit);
		fclose(file);
	}
	return code;
}

int nvmlDeviceGetPersistenceMode(const unsigned *gpu, int *mode)
{
	*mode = state("persists", *gpu);
	return error_of("get", gpu);
}

int nvmlDeviceSetPersistenceMode(const unsigned *gpu, int mode)
{
	FILE *file =
		error_of("set", gpu) ? NULL : open_state("persists", *gpu, "w");

	if (file) {
		fprintf(file, "%d\n", mode);
		fclose(file);
	}
	return error_of("set", gpu);
}

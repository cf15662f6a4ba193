/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "prep/hold.h"

#include <pthread.h>

#include "prep/held.h"
#include "prep/saved.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void note(uint32_t job_id, const device_t *device, const char *what,
		 int64_t limit)
{
	info("Strata: JobId=%u: %s%u %s %.3f W", job_id, device->driver->name,
	     device->number, what, (double) limit / WATT);
}

static device_status_t report(uint32_t job_id, const device_t *device,
			      device_status_t status, const char *why)
{
	if (status)
		error("Strata: JobId=%u: cannot set the limit of %s%u%s: %s",
		      job_id, device->driver->name, device->number,
		      status == DEVICE_FAULT ? ", which is faulty" : "", why);
	return status;
}

/* A limit that is not the one set is a reboot's or an administrator's. Devices
 * round down. */
static device_status_t put_back(const saved_limit_t *saved)
{
	const device_t *device = &saved->device;
	const char *why = NULL;
	power_limit_t limit;
	device_status_t status =
		device->driver->read(device->number, &limit, &why);

	if (!status && llabs(limit.now - saved->set) >= WATT)
		note(saved->job_id, device,
		     "was changed meanwhile, and stays at", limit.now);
	else if (!status && !(status = device->driver->write(
				      device->number, saved->found, &why)))
		note(saved->job_id, device, "is back at", saved->found);
	if (!status)
		saved_remove(saved);
	return report(saved->job_id, device, status, why);
}

static device_status_t lower(uint32_t job_id, const device_t *device)
{
	saved_limit_t saved = { *device, job_id };
	const char *why = NULL;
	power_limit_t limit;
	device_status_t status =
		device->driver->read(device->number, &limit, &why);

	if (status)
		return report(job_id, device, status, why);
	saved.found = limit.now;
	saved.set = MAX(limit.usual - device->cut, MAX(limit.least, WATT));
	if (limit.usual - device->cut < saved.set)
		note(job_id, device,
		     "cannot go as low as was paid for; its least is",
		     saved.set);
	if (saved.set >= saved.found)
		return DEVICE_OK;
	if (!saved_write(&saved))
		return report(
			job_id, device, DEVICE_UNABLE,
			"the old limit cannot be saved in SlurmdSpoolDir");
	if ((status = device->driver->write(device->number, saved.set, &why)))
		saved_remove(&saved);
	else if (!(status = device->driver->read(device->number, &limit, &why)))
		note(job_id, device, "is held to", limit.now);
	return report(job_id, device, status, why);
}

static bool put_back_all(uint32_t job_id)
{
	saved_limit_t *all;
	int count = saved_list(&all);
	bool is_sound = true, keeps_nvml = false;

	for (int i = 0; i < count; i++) {
		if (all[i].job_id == job_id)
			is_sound &= put_back(&all[i]) != DEVICE_FAULT;
		else
			keeps_nvml |= all[i].device.driver == &nvml_driver;
	}
	if (!keeps_nvml)
		nvml_close();
	xfree(all);
	return is_sound;
}

/* Its last job may have missed its epilog; or be suspended, and then it keeps
 * the device. */
static device_status_t take_over(uint32_t job_id, const device_t *device,
				 const saved_limit_t *all, int count)
{
	for (const saved_limit_t *saved = all; saved < all + count; saved++) {
		if (saved->device.driver != device->driver ||
		    saved->device.number != device->number)
			continue;
		if (saved->job_id == job_id ||
		    node_job_presence(saved->job_id) == JOB_IS_GONE)
			return put_back(saved);
		note(job_id, device, "is another job's too, and stays at",
		     saved->set);
		return DEVICE_UNABLE;
	}
	return DEVICE_OK;
}

bool hold_start(const job_env_t *job, slurm_cred_t *credential)
{
	uint32_t job_id = node_job_id(job);
	device_status_t status = DEVICE_OK;
	device_list_t devices;
	saved_limit_t *all;
	int count;

	slurm_mutex_lock(&mutex);
	count = saved_list(&all);
	devices = held_devices(job, credential, count);
	for (int i = 0; i < devices.count && status != DEVICE_FAULT; i++) {
		if (!(status = take_over(job_id, &devices.at[i], all, count)) &&
		    devices.at[i].cut)
			status = lower(job_id, &devices.at[i]);
	}
	if (status == DEVICE_FAULT)
		put_back_all(job_id);
	slurm_mutex_unlock(&mutex);
	xfree(devices.at);
	xfree(all);
	return status != DEVICE_FAULT;
}

bool hold_end(uint32_t job_id)
{
	bool is_sound;

	slurm_mutex_lock(&mutex);
	is_sound = put_back_all(job_id);
	slurm_mutex_unlock(&mutex);
	return is_sound;
}

bool hold_sweep(void)
{
	job_presence_t presence = JOB_IS_HERE;
	saved_limit_t *all;
	int count;

	slurm_mutex_lock(&mutex);
	count = saved_list(&all);
	for (int i = 0; i < count && presence != JOB_IS_UNKNOWN; i++) {
		if ((presence = node_job_presence(all[i].job_id)) ==
		    JOB_IS_GONE)
			put_back_all(all[i].job_id);
	}
	slurm_mutex_unlock(&mutex);
	xfree(all);
	return presence != JOB_IS_UNKNOWN;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "slurmd/devices/devices.h"

static held_device_t *find_device(const device_limits_t *limits,
				  device_t device)
{
	for (int i = 0; i < limits->device_count; i++) {
		if (device_equals(limits->devices[i].device, device))
			return &limits->devices[i];
	}
	return NULL;
}

held_job_t *device_limits_find(const device_limits_t *limits, uint32_t job_id)
{
	for (int i = 0; i < limits->job_count; i++) {
		if (limits->jobs[i].id == job_id)
			return &limits->jobs[i];
	}
	return NULL;
}

/*
 * The deepest cut among the jobs that run on a die. If none does, among those
 * that are suspended there, so that they are held the moment they resume.
 */
static int64_t cut_of_die(const device_limits_t *limits, device_t device,
			  int die)
{
	int64_t cuts[2] = { NONE, 0 }; /* by is_suspended */

	FOR_EACH (const held_job_t, job, limits->jobs, limits->job_count) {
		for (int i = 0; i < job->count; i++) {
			if (device_equals(job->uses[i].device, device) &&
			    job->uses[i].die == die)
				cuts[job->is_suspended] =
					MAX(cuts[job->is_suspended],
					    job->uses[i].cut);
		}
	}
	return cuts[cuts[false] == NONE];
}

static int64_t cut_of(const device_limits_t *limits, device_t device)
{
	int64_t cut = 0;

	for (int die = 0; die < MOST_DIES; die++)
		cut += cut_of_die(limits, device, die);
	return cut;
}

static void note(const device_limits_t *limits, const held_device_t *held,
		 const char *what, int64_t limit)
{
	char text[160];

	snprintf(text, sizeof(text), "%s%u %s %.3f W",
		 held->device.driver->name, held->device.number, what,
		 (double) limit / WATT);
	limits->log(false, text);
}

/* A failure is tried again at each check, and logged once. */
static void set_status(const device_limits_t *limits, held_device_t *held,
		       device_status_t status, const char *why)
{
	char text[240];

	if (status && status != held->status) {
		snprintf(text, sizeof(text),
			 "cannot set the limit of %s%u%s: %s",
			 held->device.driver->name, held->device.number,
			 status == DEVICE_FAULT ? ", which is faulty" : "",
			 why);
		limits->log(true, text);
	}
	held->status = status;
}

/* Devices round down. */
static bool is_about(int64_t limit, int64_t set)
{
	return limit <= set && set - limit < WATT;
}

static bool is_own(const held_device_t *held, int64_t limit)
{
	return is_about(limit, held->set) || is_about(limit, held->was);
}

static void persist(held_device_t *held, bool on)
{
	const device_driver_t *driver = held->device.driver;

	if (driver->persist && (on || held->was_made_persistent) &&
	    driver->persist(held->device.number, on))
		held->was_made_persistent = on;
}

/* A limit that is not its own is a reboot's or the site's, and stays. */
static device_status_t put_back(const device_limits_t *limits,
				held_device_t *held, const char **why)
{
	const device_t *device = &held->device;
	power_limit_t limit;
	device_status_t status =
		device->driver->read(device->number, &limit, why);

	if (status)
		return status;
	if (!is_own(held, limit.now))
		note(limits, held, "was changed meanwhile, and stays at",
		     limit.now);
	else if (limit.now != held->found &&
		 !(status = device->driver->write(device->number, held->found,
						  why)))
		note(limits, held, "is back at", held->found);
	if (!status)
		persist(held, false);
	return status;
}

static device_status_t write_limit(const device_limits_t *limits,
				   held_device_t *held, int64_t target,
				   power_limit_t *limit, const char **why)
{
	const device_t *device = &held->device;
	device_status_t status;

	held->was = limit->now;
	held->set = target;
	persist(held, true);
	*why = "the old limit cannot be saved in SlurmdSpoolDir";
	if (!limits->save(limits))
		return DEVICE_UNABLE;
	if ((status = device->driver->write(device->number, target, why)) ||
	    (status = device->driver->read(device->number, limit, why)))
		return status;
	*why = "it did not take the limit";
	if (limit->now > target)
		return DEVICE_UNABLE;
	held->was = held->set =
		is_about(limit->now, target) ? target : limit->now;
	note(limits, held, "is held to", limit->now);
	return DEVICE_OK;
}

static device_status_t hold(const device_limits_t *limits, held_device_t *held,
			    int64_t cut, const char **why)
{
	const device_t *device = &held->device;
	power_limit_t limit;
	device_status_t status =
		device->driver->read(device->number, &limit, why);
	int64_t target;

	held->missing = cut;
	if (status)
		return status;
	if (!held->found) {
		held->found = held->set = held->was = limit.now;
		held->usual = MIN(limit.now, limit.rated);
	}
	/* The site has set a limit of its own, which is never passed. */
	if (!is_own(held, limit.now) && limit.now < held->found)
		held->found = held->set = held->was = limit.now;
	target = MIN(MAX(held->usual - cut, MAX(limit.least, WATT)),
		     held->found);
	if (!is_about(limit.now, target)) {
		status = write_limit(limits, held, target, &limit, why);
		if (!status && held->usual - cut < target)
			note(limits, held,
			     "cannot go as low as was asked; its least is",
			     target);
	}
	held->missing = MIN(MAX(limit.now - (held->usual - cut), 0), cut);
	return status;
}

/* Returns false if the device is faulty. */
static bool settle(device_limits_t *limits, device_t device)
{
	held_device_t *held = find_device(limits, device);
	int64_t cut = cut_of(limits, device);
	device_status_t status = DEVICE_OK;
	const char *why = NULL;

	if (!held && !cut)
		return true;
	if (!held) {
		xrecalloc(limits->devices, limits->device_count + 1,
			  sizeof(*held));
		held = &limits->devices[limits->device_count++];
		*held = (held_device_t) { device };
	}
	held->missing = 0;
	if (cut)
		status = hold(limits, held, cut, &why);
	else if (held->found)
		status = put_back(limits, held, &why);
	set_status(limits, held, status, why);
	if (!cut && !status) {
		*held = limits->devices[--limits->device_count];
		limits->save(limits);
	}
	return status != DEVICE_FAULT;
}

static bool settle_uses(device_limits_t *limits, const held_job_t *job)
{
	bool is_sound = true;

	for (int i = 0; i < job->count; i++)
		is_sound &= settle(limits, job->uses[i].device);
	return is_sound;
}

bool device_limits_remove(device_limits_t *limits, uint32_t job_id)
{
	held_job_t *slot = device_limits_find(limits, job_id), job;
	bool is_sound;

	if (!slot)
		return true;
	job = *slot;
	*slot = limits->jobs[--limits->job_count];
	is_sound = settle_uses(limits, &job);
	limits->save(limits);
	xfree(job.uses);
	return is_sound;
}

bool device_limits_add(device_limits_t *limits, held_job_t job)
{
	device_limits_remove(limits, job.id);
	*XPUSH(limits->jobs, limits->job_count) = job;
	limits->save(limits);
	if (settle_uses(limits, &job))
		return true;
	device_limits_remove(limits, job.id);
	return false;
}

void held_job_set_share(held_job_t *job, int share)
{
	job->share = share;
	FOR_EACH (device_use_t, use, job->uses, job->count) {
		if (!use->rate)
			continue;
		use->cut = MAX(use->asked, use->rate * (100 - share) / 100);
		use->owed = MIN(use->cut, use->most_owed);
	}
}

void device_limits_check(device_limits_t *limits)
{
	for (int i = limits->device_count - 1; i >= 0; i--)
		settle(limits, limits->devices[i].device);
	FOR_EACH (const held_job_t, job, limits->jobs, limits->job_count) {
		for (int i = 0; i < job->count; i++) {
			if (!find_device(limits, job->uses[i].device))
				settle(limits, job->uses[i].device);
		}
	}
}

int64_t device_limits_shortfall(const device_limits_t *limits,
				const held_job_t *job)
{
	int64_t shortfall = job->lacking;

	FOR_EACH (const device_use_t, use, job->uses, job->count) {
		const held_device_t *held = find_device(limits, use->device);
		int64_t missing =
			held ? MIN(held->missing - (use->cut - use->owed),
				   use->owed)
			     : 0;

		if (missing > 0)
			shortfall += use->rate ? use->most_owed : missing;
	}
	return shortfall;
}

/* Only a write shows whether it takes one, so it is given its own limit. */
int64_t device_limits_reach(const device_limits_t *limits, device_t device)
{
	const held_device_t *held = find_device(limits, device);
	power_limit_t limit;
	const char *why;

	if ((held && held->status) ||
	    device.driver->read(device.number, &limit, &why) ||
	    (!held && device.driver->write(device.number, limit.now, &why)))
		return 0;
	return MAX((held ? held->usual : MIN(limit.now, limit.rated)) -
			   MAX(limit.least, WATT),
		   0);
}

void device_limits_drop_jobs(device_limits_t *limits)
{
	while (limits->job_count) {
		limits->job_count--;
		xfree(limits->jobs[limits->job_count].uses);
	}
	xfree(limits->jobs);
}

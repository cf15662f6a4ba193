/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "power/power.h"

#define FRESH_PERIODS 3

/* A longer gap is an outage, and must not keep a dead node's reading fresh. */
#define LONGEST_PERIOD 300

bool sensor_take(sensor_t *sensor, uint32_t watts, time_t poll_time, time_t now)
{
	time_t gap = poll_time - sensor->poll_time;

	if (!gap && watts == sensor->watts)
		return false;
	if (sensor->poll_time && gap > 0 && gap <= LONGEST_PERIOD) {
		sensor->gaps[2] = sensor->gaps[1];
		sensor->gaps[1] = sensor->gaps[0];
		sensor->gaps[0] = gap;
	}
	sensor->poll_time = poll_time;
	sensor->watts = watts;
	sensor->seen = now;
	return true;
}

/*
 * The median, since an outage makes one gap long, and a job that forces a
 * sample makes one short.
 */
time_t sensor_period(const sensor_t *sensor, time_t poll_period)
{
	const time_t *gaps = sensor->gaps;
	time_t low = MIN(gaps[0], gaps[1]), high = MAX(gaps[0], gaps[1]);

	return MAX(gaps[1] ? MAX(low, MIN(high, gaps[2])) : gaps[0],
		   poll_period);
}

bool sensor_is_stale(const sensor_t *sensor, time_t poll_period, time_t now)
{
	return now - sensor->seen >
	       FRESH_PERIODS * sensor_period(sensor, poll_period);
}

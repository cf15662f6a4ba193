# SPDX-License-Identifier: GPL-2.0-or-later

# These run as root on the nodes, so they have none of libstrata.so.
noinst_LTLIBRARIES += libdevices.la
libdevices_la_CPPFLAGS = $(AM_CPPFLAGS)
libdevices_la_LIBADD = -ldl
libdevices_la_SOURCES = \
	plugins/slurmd/devices/device_limits.c \
	plugins/slurmd/devices/devices.h \
	plugins/slurmd/devices/hwmon.c \
	plugins/slurmd/devices/nvml.c \
	plugins/slurmd/devices/rapl.c \
	plugins/slurmd/devices/saved_limits.c \
	plugins/slurmd/devices/sysfs.c \
	src/format/pairs.c \
	src/util/number.c

strata_LTLIBRARIES += prep_strata.la
prep_strata_la_LDFLAGS = $(PLUGIN_LDFLAGS)
prep_strata_la_LIBADD = libdevices.la
prep_strata_la_SOURCES = \
	plugins/entry/prep.c \
	plugins/compat/slurmd/slurmd.c \
	plugins/compat/slurmd/slurmd.h \
	plugins/slurmd/internal.h \
	plugins/slurmd/job_devices.c \
	plugins/slurmd/node_sync.c \
	plugins/slurmd/orders.c \
	plugins/slurmd/slurmd.h

strata_PROGRAMS = strata_restore
strata_restore_SOURCES = plugins/slurmd/restore.c
strata_restore_LDFLAGS = $(SLURM_RPATH)
strata_restore_LDADD = libdevices.la $(SLURM_LIBS)

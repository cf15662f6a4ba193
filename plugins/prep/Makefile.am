# SPDX-License-Identifier: GPL-2.0-or-later

# These run as root on the nodes, so they have none of libstrata.so.
noinst_LTLIBRARIES += libdevices.la
libdevices_la_CPPFLAGS = $(AM_CPPFLAGS) $(POWERCAP_CFLAGS)
libdevices_la_LIBADD = $(POWERCAP_LIBS) -ldl
libdevices_la_SOURCES = \
	plugins/prep/device.h \
	plugins/prep/holds.c \
	plugins/prep/holds.h \
	plugins/prep/hwmon.c \
	plugins/prep/nvml.c \
	plugins/prep/rapl.c \
	plugins/prep/saved.c \
	plugins/prep/saved.h \
	plugins/prep/sysfs.c \
	plugins/prep/sysfs.h

strata_LTLIBRARIES += prep_strata.la
prep_strata_la_LDFLAGS = $(PLUGIN_LDFLAGS)
prep_strata_la_LIBADD = libdevices.la
prep_strata_la_SOURCES = \
	plugins/compat/node.c \
	plugins/compat/node.h \
	plugins/entry/prep.c \
	plugins/prep/job_devices.c \
	plugins/prep/job_devices.h \
	plugins/prep/keeper.c \
	plugins/prep/keeper.h \
	plugins/prep/orders.c \
	plugins/prep/orders.h

strata_PROGRAMS = strata_restore
strata_restore_SOURCES = plugins/prep/restore.c
strata_restore_LDFLAGS = $(SLURM_RPATH)
strata_restore_LDADD = libdevices.la $(SLURM_LIBS)

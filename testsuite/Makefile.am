# SPDX-License-Identifier: GPL-2.0-or-later

TESTS = unit_tests
check_PROGRAMS = unit_tests
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/testsuite/unit/support $(CHECK_CFLAGS)
# This drops the calls to slurmctld that no test reaches.
unit_tests_LDFLAGS = -Wl,-rpath,$(SLURM_LIBRARY) -Wl,--gc-sections
unit_tests_LDADD = libselector.la libhelpers.la libworkload.la libcore.la \
	$(CHECK_LIBS) $(SLURM_LIBS) -lm -ldl
unit_tests_SOURCES = plugins/compat/ctld/thread_role.c \
	plugins/slurmd/devices/device_limits.c
include testsuite/unit/Makefile.am

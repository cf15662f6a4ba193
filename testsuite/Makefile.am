# SPDX-License-Identifier: GPL-2.0-or-later

TESTS = unit_tests
check_PROGRAMS = unit_tests
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS)
unit_tests_LDFLAGS = $(SLURM_RPATH)
unit_tests_LDADD = libworkload.la libcore.la $(CHECK_LIBS) $(SLURM_LIBS) -lm
unit_tests_SOURCES = plugins/compat/ctld/thread_role.c \
	plugins/slurmd/devices/device_limits.c
include testsuite/unit/Makefile.am

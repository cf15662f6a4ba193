# SPDX-License-Identifier: GPL-2.0-or-later
ACLOCAL_AMFLAGS = -I auxdir/m4

stratadir = $(libdir)/slurm-strata

# Slurm's headers are not ours to warn about. Its config.h is the only one.
DEFS = -D_GNU_SOURCE -DSTRATA_VERSION='"$(VERSION)"'
SLURM_CPPFLAGS = -isystem $(SLURM_BUILD) -isystem $(SLURM_SOURCE)
AM_CPPFLAGS = -I$(srcdir)/src -I$(srcdir)/plugins $(SLURM_CPPFLAGS) $(YAML_CFLAGS)
AM_CFLAGS = -std=gnu11 -pthread -fno-strict-aliasing $(WARN_CFLAGS) $(SANITIZE_CFLAGS)
SLURM_LIBS = -L$(SLURM_PLUGINS) -lslurmfull
SLURM_RPATH = -Wl,-rpath,$(SLURM_PLUGINS)

AM_DISTCHECK_CONFIGURE_FLAGS = --with-slurm-source=$(SLURM_SOURCE) \
	--with-slurm-build=$(SLURM_BUILD) --with-slurm-prefix=$(SLURM_PREFIX)

noinst_LTLIBRARIES =
CLEANFILES =
EXTRA_DIST = README.md COPYING auxdir/run auxdir/isolate auxdir/lib doc \
	testsuite/live testsuite/fuzz testsuite/bench .clang-format .clang-tidy .flake8

include src/Makefile.am
include plugins/Makefile.am
include testsuite/Makefile.am

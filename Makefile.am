# SPDX-License-Identifier: GPL-2.0-or-later
ACLOCAL_AMFLAGS = -I auxdir/m4

stratadir = $(libdir)/slurm-strata

# Slurm's headers are not ours to warn about. Its config.h is the only one.
DEFS = -D_GNU_SOURCE -DSTRATA_VERSION='"$(VERSION)"'
SLURM_CPPFLAGS = -isystem $(SLURM_BUILD) -isystem $(SLURM_SOURCE)
AM_CPPFLAGS = -I$(srcdir)/src -I$(srcdir)/plugins $(SLURM_CPPFLAGS) $(YAML_CFLAGS)
AM_CFLAGS = -std=gnu11 -pthread -fno-strict-aliasing $(WARN_CFLAGS) $(SANITIZE_CFLAGS)
# By its file name, or libtool would take the .la file of a Slurm that is not installed.
SLURM_LIBS = -L$(SLURM_LIBRARY) -l:libslurmfull.so
SLURM_RPATH = -Wl,-rpath,$(SLURM_PLUGINS)

AM_DISTCHECK_CONFIGURE_FLAGS = --with-slurm-source=$(SLURM_SOURCE) \
	--with-slurm-build=$(SLURM_BUILD) --with-slurm-prefix=$(SLURM_PREFIX)

noinst_LTLIBRARIES =
CLEANFILES =
EXTRA_DIST = COPYING .clang-format .clang-tidy .flake8 auxdir/run auxdir/isolate auxdir/package \
	auxdir/lib auxdir/debian auxdir/slurm-strata.spec auxdir/strata.bash doc \
	testsuite/live testsuite/fuzz testsuite/bench testsuite/install

dist_man_MANS = doc/man/strata.1 doc/man/strata-topology.conf.5 \
	doc/man/strata-resources.yaml.5
dist_doc_DATA = CHANGELOG.md doc/install.md doc/power.md doc/accounting.md doc/fairness.md \
	doc/limits.md doc/meter.md doc/enforce.md doc/throttle.md doc/readings.md doc/recipes.md \
	doc/readings-from-prometheus.py doc/placement.md doc/simulate.md \
	doc/formats.md doc/tight.md doc/submit.md doc/operate.md doc/alerts.yml
EXTRA_DIST += README.md

completiondir = $(datadir)/bash-completion/completions
completion_DATA = completion/strata
CLEANFILES += completion/strata

# Bash finds it by the command's name.
completion/strata: auxdir/strata.bash
	$(AM_V_GEN)$(MKDIR_P) completion && cp $(srcdir)/auxdir/strata.bash $@

include src/Makefile.am
include plugins/Makefile.am
include testsuite/Makefile.am

# SPDX-License-Identifier: GPL-2.0-or-later
AC_PREREQ([2.69])
AC_INIT([Strata], [0.2.0], [], [slurm-strata])
AC_CONFIG_SRCDIR([src/place/place.c])
AC_CONFIG_AUX_DIR([auxdir/autotools])
AC_CONFIG_MACRO_DIRS([auxdir/m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])

STRATA_SLURM
STRATA_FLAGS

PKG_CHECK_MODULES([YAML], [yaml-0.1], [],
  [AC_MSG_ERROR([libyaml is missing; install libyaml-dev or libyaml-devel])])
PKG_CHECK_MODULES([JSON], [json-c], [],
  [AC_MSG_ERROR([json-c is missing; install libjson-c-dev or json-c-devel])])
PKG_CHECK_MODULES([CHECK], [check], [],
  [AC_MSG_WARN([check is missing, so "make check" will fail; install check or check-devel])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

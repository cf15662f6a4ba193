# SPDX-License-Identifier: GPL-2.0-or-later
%{!?slurm_release:%{error:run "auxdir/package rpm", which gives this file its macros}}

# Clients load the plugins too, and lack the controller's symbols.
%undefine _strict_symbol_defs_build
%global _lto_cflags %{nil}
%global __requires_exclude ^lib(slurmfull|strata)\\.so
%global __provides_exclude_from ^%{_libdir}/slurm-strata/
# The command finds libslurmfull.so by its run path.
%global __brp_check_rpaths %{nil}

Name:           slurm-strata
Version:        %{strata_version}
Release:        1.%{slurm_release}%{?dist}
Summary:        Switch, block and power limits for Slurm, on the controller
License:        GPL-2.0-or-later
Group:          System/Daemons
Packager:       The Strata project
Source0:        %{name}-%{version}.tar
# The controller loads the plugin of the nodes too.
Requires:       %{name}-slurmd = %{version}-%{release}

%description
Strata places jobs under switch, block and layered limits such as power per
rack. This package has what only the controller and its backup need, and the
manual.

%package slurmd
Summary:        Switch, block and power limits for Slurm, on compute nodes
Group:          System/Daemons
Requires:       %{name}-client = %{version}-%{release}

%description slurmd
Strata places jobs under switch, block and layered limits such as power per
rack. This package holds the GPUs and CPUs of a node to the power of its jobs.

%package client
Summary:        Switch, block and power limits for Slurm, on every machine
Group:          System/Daemons
Requires:       %{slurm_package} = %{slurm_version}

%description client
Strata places jobs under switch, block and layered limits such as power per
rack. This package has the strata command, and the plugins that all programs of
Slurm load.

%prep
%setup -q

%build
%configure --docdir=%{_docdir}/%{name} --with-slurm-source=%{slurm_source} \
    --with-slurm-prefix=%{slurm_prefix} --with-slurm-plugins=%{slurm_plugins}
%make_build

%install
%make_install
gzip -9n %{buildroot}%{_mandir}/man?/*

%files
%{_libdir}/slurm-strata/job_submit_strata.so
%{_libdir}/slurm-strata/libstrata_replay.so
%doc %{_docdir}/%{name}/

%files slurmd
%{_libdir}/slurm-strata/prep_strata.so
%{_libdir}/slurm-strata/strata_restore

%files client
%license COPYING
%{_bindir}/strata
%dir %{_libdir}/slurm-strata/
%{_libdir}/slurm-strata/libstrata.so
%{_libdir}/slurm-strata/select_cons_tres.so
%{_libdir}/slurm-strata/spank_strata.so
%{_libdir}/slurm-strata/topology_*.so
%{_datadir}/bash-completion/completions/strata
%{_mandir}/man1/strata.1*
%{_mandir}/man5/strata-*.5*

%changelog
* Thu Dec 31 2026 The Strata project - 0.2.0-1
- CHANGELOG.md has the changes and the upgrade steps.

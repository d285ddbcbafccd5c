Name:           fpcc
Version:        0.1.0
Release:        1%{?dist}
Summary:        Compiler wrappers that force and verify frame pointers
License:        MIT
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc
BuildRequires:  meson >= 0.61
BuildRequires:  pkgconfig(inih)
BuildRequires:  pkgconfig(jansson)
BuildRequires:  pkgconfig(libarchive)
BuildRequires:  pkgconfig(libdw)
BuildRequires:  pkgconfig(libelf)
%ifarch x86_64 aarch64
BuildRequires:  pkgconfig(libisal)
%endif
BuildRequires:  pkgconfig(liblzma)
BuildRequires:  pkgconfig(libprotobuf-c)
BuildRequires:  pkgconfig(libzstd)
BuildRequires:  pkgconfig(nettle)
BuildRequires:  pkgconfig(zlib)
BuildRequires:  protobuf-c-compiler
BuildRequires:  scdoc

%description
fpcc, fpc++, fpld and fprustc stand in for cc, c++, ld and rustc. They always
build with frame pointers, and fail a link if a function would break a
profiler's stack walk. fpcheck checks finished files, and fpenv puts a whole
build under the wrappers. Installing this package changes no build.

%package inject
Summary:        Puts every compiler of a build root under fpcc
BuildArch:      noarch
Requires:       %{name} = %{version}-%{release}
Requires:       gcc
Requires(preun): %{name}

%description inject
This package puts the system's compilers and linkers, present and future, under
the fpcc wrappers, and puts the locked build-root preset in force. Removing it
restores them. It changes every build on the system, and is meant for build
roots.

%prep
%setup -q

# Not every distribution has macros for Meson.
%build
%{?set_build_flags}
meson setup build --buildtype=plain --prefix=%{_prefix} --sysconfdir=%{_sysconfdir} -Dman=enabled
ninja -C build %{?_smp_mflags}

%install
meson install -C build --no-rebuild --destdir %{buildroot}
mkdir %{buildroot}%{_sysconfdir}/fpcc/conf.d

%posttrans inject
%{_bindir}/fpenv --install --preset buildroot

%preun inject
if [ "$1" -eq 0 ]; then
    %{_bindir}/fpenv --uninstall
fi

# RPM has no diversions, so an upgrade overwrites the wrapper until this has run.
%transfiletriggerin inject -- %{_prefix}
%{_bindir}/fpenv --refresh

%transfiletriggerpostun inject -- %{_prefix}
%{_bindir}/fpenv --refresh

%files
%license LICENSE
%doc README.md docs/*.md
%dir %{_sysconfdir}/fpcc
%dir %{_sysconfdir}/fpcc/conf.d
%config(noreplace) %{_sysconfdir}/fpcc/fpcc.ini
%{_bindir}/fp*
%{_prefix}/lib/fpcc/
%{_datadir}/fpcc/
%{_datadir}/bash-completion/
%{_mandir}/man[15]/fp*

%files inject

%changelog
* Fri Dec 25 2026 fpcc maintainers <fpcc@example.org> - 0.1.0-1
- First release.

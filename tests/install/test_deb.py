"""The package from `cpack -G DEB`: its fields, unpacked, and installed."""

import re
from pathlib import Path

from harness import ROOT, need, run
from user import VERSION, check_bare_preload, check_find_package, check_pkg_config, files_under


def field(deb, name):
    return run("dpkg-deb", "--field", deb, name).stdout.strip()


def unpack(user, deb):
    user.run("dpkg-deb", "--raw-extract", deb, "unpacked deb")
    return user.folder / "unpacked deb"


def names_of_owner(library):
    """The package that holds a library, and the names that it provides."""
    path = Path(run("cc", f"-print-file-name={library}").stdout.strip()).resolve()
    # Where /lib is a link, dpkg may know the file under either name.
    owner = run("dpkg-query", "--search", f"*/{path.parent.name}/{path.name}").stdout.split(": ")[0]
    names = run("dpkg-query", "--show", "--showformat=${Package}, ${Provides}", owner).stdout
    return {name.split()[0] for name in names.split(", ") if name}


def test_it_depends_on_all_that_is_linked_or_loaded(user, deb):
    usr = unpack(user, deb) / "usr"
    binaries = [usr / "bin/cbench", usr / "lib/libbenchalloc.so", *usr.glob("libexec/cbench/*")]
    linked = set(re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "-d", *binaries).stdout))
    loaded = {name for source in (ROOT / "src").rglob("*.[ch]")
              for name in re.findall(r'"(lib[\w+-]+\.so\.\d+)"', source.read_text())}
    assert "libdw.so.1" in linked and {"libunwind.so.8", "libprofiler.so.0"} <= loaded
    depends = {entry.split()[0] for entry in field(deb, "Depends").split(", ")}
    owners = {library: names_of_owner(library) for library in linked | loaded}
    assert [library for library, names in owners.items() if not names & depends] == []
    assert depends <= set().union(*owners.values())


def test_its_control_files_and_layout(user, deb):
    root = unpack(user, deb)
    assert (field(deb, "Package"), field(deb, "Version")) == ("cbench", VERSION)
    assert files_under(root / "DEBIAN") == {"control", "md5sums", "triggers"}
    assert files_under(root / "usr/share") == {
        "bash-completion/completions/cbench", "doc/cbench/changelog.gz", "doc/cbench/copyright",
        "lintian/overrides/cbench", "man/man1/cbench.1.gz", "zsh/vendor-completions/_cbench"}
    entries = run("dpkg-deb", "--contents", deb).stdout.splitlines()
    assert {tuple(entry.split()[:2]) for entry in entries} == {
        (mode, "root/root") for mode in ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--")}


def test_lintian_finds_nothing(user, deb):
    user.run(need("lintian"), "--fail-on", "error,warning", deb)


def test_unpacked(user, deb):
    usr = unpack(user, deb) / "usr"
    check_bare_preload(user, {"LD_LIBRARY_PATH": usr / "lib"})
    check_pkg_config(user, usr / "bin/cbench", {"PKG_CONFIG_PATH": usr / "lib/pkgconfig"})
    check_find_package(user, usr, f"-DCMAKE_PREFIX_PATH={usr}")


def test_installed_and_removed(user, deb, system):
    def cached():
        return "libbenchalloc.so" in system("/sbin/ldconfig", "-p").stdout

    # Hides a cbench that was installed from source.
    system("mount", "-t", "tmpfs", "tmpfs", "/usr/local")
    system("dpkg", "--install", deb)
    assert cached()
    check_bare_preload(user)
    check_pkg_config(user, "cbench")
    # With /bin first, CMake comes upon the package through the link /lib.
    check_find_package(user, Path("/usr"), env={"PATH": "/bin:/usr/bin"})
    system("dpkg", "--purge", "cbench")
    assert not cached()

"""What the routes start from. Each is made once, by the user, from the working tree's files."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
pytest.register_assert_rewrite("harness", "user")

from harness import ROOT, finish, run, start  # noqa: E402 (the path has to be set first)
from user import JOBS, User, hand_over  # noqa: E402


@pytest.fixture(scope="session")
def home():
    with tempfile.TemporaryDirectory(prefix="cbench install ") as name:
        path = Path(name).resolve()
        shutil.copytree(Path(__file__).parent / "projects", path / "projects")
        hand_over(path)
        yield path


@pytest.fixture(scope="session")
def new_user(home):
    def make():
        folder = Path(tempfile.mkdtemp(prefix="my work ", dir=home))
        hand_over(folder)
        return User(home, folder)
    return make


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture(scope="session")
def repository(new_user):
    """The URL of a git repository that holds the working tree, uncommitted changes included."""
    user = new_user()
    listed = run("git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listed.stdout.split("\0"):
        if (ROOT / name).is_file():
            (user.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, user.folder / name)
    hand_over(user.folder)
    user.run("git", "init", "-b", "main")
    user.run("git", "add", "--force", ".")
    user.run("git", "-c", "user.name=test", "-c", "user.email=test@cbench.invalid",
             "commit", "-m", "The working tree")
    return user.folder.as_uri()


@pytest.fixture(scope="session")
def builder(new_user, repository):
    """A user who has built, installed and packaged cbench. No umask may reach the package."""
    user = new_user()
    user.run("sh", "-ec", f"""umask 077
        git clone "$0" source
        cmake -S source -B build -DCBENCH_BUILD_EXAMPLES=OFF -DCBENCH_BUILD_TESTS=OFF
        cmake --build build -j {JOBS}
        (umask 022 && cmake --install build --prefix first)
        cd build
        cpack -G DEB -B ../package""", repository)
    (user.folder / "first").rename(user.folder / "moved tree")
    # Nothing that is installed may lean on these two.
    for name in "source", "build":
        (user.folder / name).rename(user.folder / f"hidden {name}")
    return user


@pytest.fixture
def tree(builder):
    return builder.folder / "moved tree"


@pytest.fixture
def deb(builder):
    path, = (builder.folder / "package").glob("*.deb")
    return path


@pytest.fixture
def install(builder):
    """Runs `cmake --install` through the given function, with the build back in place meanwhile."""
    def call(runner, *options, **more):
        with contextlib.ExitStack() as stack:
            for name in "source", "build":
                hidden = builder.folder / f"hidden {name}"
                stack.callback(hidden.rename(builder.folder / name).rename, hidden)
            # Root's manifest would stop the next user from writing one.
            stack.callback((builder.folder / "build/install_manifest.txt").unlink, missing_ok=True)
            return runner("cmake", "--install", builder.folder / "build", *options, **more)
    return call


OVERLAYS = """
mount -t tmpfs tmpfs "$0"
cd "$0"
for folder in usr etc var/lib var/log var/cache; do
    mkdir -p upper/$folder work/$folder
    mount -t overlay -o lowerdir=/$folder,upperdir=upper/$folder,workdir=work/$folder none /$folder
done
echo ready
exec cat
"""


@pytest.fixture
def system(user, tmp_path):
    """Moves `user` into a mount namespace in which changes to the system's folders go to memory.

    Yields a function that runs a command there as root.
    """
    if os.geteuid() != 0:
        pytest.skip("a system install needs root")
    holder = start("unshare", "--mount", "--propagation", "private", "sh", "-ec", OVERLAYS,
                   tmp_path, stdin=subprocess.PIPE)
    if holder.stdout.readline() != "ready\n":
        pytest.skip(f"needs overlays in a mount namespace: {finish(holder, status=None).stderr}")
    user.enter = ("nsenter", f"--mount=/proc/{holder.pid}/ns/mnt")
    yield lambda *argv, **options: run(*user.enter, *argv, timeout=600, **options)
    finish(holder)

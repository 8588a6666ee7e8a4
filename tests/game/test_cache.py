"""The kernel cache, in a copy of the engine with a few tiny kernels, run by other processes."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from highground.game import cache_folder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's modes and limits")

SOURCES = {
    "highground/systems/data.toml": "bonus = 100",
    "highground/systems/callee.py": """
from highground.game.jit import helper

@helper
def twice(number):
    return 2 * number
""",
    "highground/systems/toy.py": """
from pathlib import Path
from highground.game.inputs import read_toml
from highground.game.jit import kernel
from highground.systems.callee import twice

BONUS = read_toml(Path(__file__).with_name("data.toml"))["bonus"]

@kernel
def total(number):
    return twice(number) + BONUS

@kernel
def field(record, context, seat):
    return record.x
""",
    "highground/tools/gadget.py": """
from highground.game import kernel
from highground.systems.toy import total

@kernel
def gadget(number):
    return total(number) + 1000
""",
    "neighbour.py": "STEP = 10_000",
    "plugin.py": """
from highground.game import kernel
from highground.tools.gadget import gadget
from neighbour import STEP

@kernel
def mine(number):
    return gadget(number) + 3 * STEP
""",
}
IMPORT = "import numpy as np\nfrom highground.systems.toy import field, total\n"
TOTAL = "print(total(1), 'loaded' if total.stats.cache_hits else 'compiled')"


class Install:
    def __init__(self, root):
        self.root, self.cache = root, root / "cache"
        shutil.copytree(Path(cache_folder.__file__).parent, root / "highground/game")
        for name, text in SOURCES.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)
        (root / "highground/tools/__init__.py").touch()
        (root / "highground/systems/__init__.py").touch()

    def start(self, code=TOTAL, before="", under=(), **env):
        env = os.environ | {"NUMBA_CACHE_DIR": str(self.cache)} | env
        command = [*under, sys.executable, "-B", "-c", f"{before}\n{IMPORT}{code}"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, cwd=self.root, env=env, text=True, **pipes)

    def run(self, *arguments, **keys):
        process = self.start(*arguments, **keys)
        printed, self.notes = process.communicate()
        assert process.returncode == 0, self.notes
        return printed.strip()

    def edit(self, name, old, new):
        (self.root / name).write_text((self.root / name).read_text().replace(old, new))

    @property
    def files(self):
        return sorted(path for path in self.cache.rglob("*") if path.is_file())


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


def test_an_edit_to_a_callee_a_data_file_a_tool_or_a_plugin_is_seen(install):
    both = f"{TOTAL}\nfrom highground.game.plugins import import_file\n"
    both += "print(import_file('plugin.py').mine(1))"
    assert install.run(both) == "102 compiled\n31102"
    install.edit("highground/tools/gadget.py", "1000", "2000")
    install.edit("plugin.py", "3 *", "4 *")
    install.edit("neighbour.py", "10_000", "20_000")
    assert install.run(both) == "102 loaded\n82102"
    install.edit("highground/systems/callee.py", "2 *", "3 *")
    assert install.run() == "103 compiled"
    install.edit("highground/systems/data.toml", "100", "200")
    assert install.run() == "203 compiled"


def test_code_edited_under_a_running_process_is_not_filed_as_the_old_code(install):
    edit = (
        "import highground.game.jit\nopen('highground/systems/data.toml', 'w').write('bonus = 7')"
    )
    assert (install.run(before=edit), install.files) == ("9 compiled", [])


def test_another_numba_numpy_python_or_setting_compiles_afresh(install):
    code = """
import llvmlite, numba, sys
from highground.game.jit import kernel
def is_loaded():
    again = kernel(total.py_func)
    return again(1) and bool(again.stats.cache_hits)
print(is_loaded(), is_loaded())
for owner, name, value in [
    (numba, "__version__", "0.68.99"), (llvmlite, "__version__", "0.99"),
    (np, "__version__", "2.99"), (sys, "version", "3.99"), (numba.config, "BOUNDSCHECK", 2),
]:
    setattr(owner, name, value)
    print(is_loaded())
"""
    assert install.run(code).split() == ["False", "True", *["False"] * 5]


def test_processes_and_threads_that_fill_it_at_once_each_keep_their_own_code(install):
    """Each process gives its own record the same number, and so would its code the same name."""
    records = "one, other = (np.array([(5, 6)], [(n, 'i8') for n in s])[0] for s in ('xy', 'yx'))\n"
    fill = """
from concurrent.futures import ThreadPoolExecutor
print(flush=True), input()
print(field(%s, 0, 0), *ThreadPoolExecutor(2).map(total, [1, 0.25]))
"""
    fillers = [install.start(records + fill % name) for name in ("one", "other")]
    for filler in fillers:
        filler.stdout.readline()
    for filler in fillers:
        print(file=filler.stdin, flush=True)
    assert [item.communicate()[0] for item in fillers] == ["5 102 100.5\n", "6 102 100.5\n"]
    use = """
from highground.game.jit import address_of, call_policy, kernel
call = kernel(lambda address, record: call_policy(address, record, 0, 0))
print(field(one, 0, 0), field(other, 0, 0), total(1), total(0.25))
print(*(call(address_of(field, record, 0, 0), record) for record in (one, other)))
print(len(field.stats.cache_hits), len(total.stats.cache_hits))
"""
    assert install.run(records + use).splitlines() == ["5 6 102 100.5", "5 6", "2 2"]


def test_a_kill_a_full_disk_or_a_damaged_file_costs_only_a_compile(install):
    killed = install.start(before="import os; os.fsync = lambda _: os.kill(os.getpid(), 9)")
    assert (killed.communicate()[0], killed.returncode) == ("", -9)
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    assert install.run(before=full) == "102 compiled"
    assert "cannot be kept" in install.notes
    assert install.run("total(1), total(0.5)") == install.notes == ""
    cut, flipped = [path for path in install.files if path.name.startswith("total")]
    cut.write_bytes(cut.read_bytes()[:-100])
    flipped.write_bytes(flipped.read_bytes().replace(b"\x7fELF", b"\x7fELG"))
    hits = "print(total(1), total(0.5), len(total.stats.cache_hits))"
    assert [install.run(hits), install.run(hits)] == ["102 101.0 0", "102 101.0 2"]


def test_code_is_never_loaded_from_where_others_can_write(install):
    install.run()
    install.cache.chmod(0o777)
    where = "\nfrom highground.game.cache_folder import cache_folder; print(cache_folder().parent)"
    printed, scratch = install.run(TOTAL + where).splitlines()
    assert (printed, Path(scratch).exists()) == ("102 compiled", False)
    assert f"other users can write to {install.cache}" in install.notes
    install.cache.chmod(0o1777)  # As /tmp is.
    assert install.run() == "102 loaded"
    install.files[0].chmod(0o666)
    assert install.run() == "102 compiled"
    assert install.run() == "102 loaded"


def test_it_is_kept_under_any_umask(install):
    loose = "import os; os.umask(0)"
    assert [install.run(before=loose) for _ in range(2)] == ["102 compiled", "102 loaded"]


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can chown")
@pytest.mark.parametrize(("owner", "group", "mode"), [(12345, 0, 0o700), (0, 12345, 0o770)])
def test_what_belongs_to_another_user_or_is_open_to_a_group_is_not_private(
    tmp_path, owner, group, mode
):
    tmp_path.chmod(mode)
    cache_folder.check_private(tmp_path)
    os.chown(tmp_path, owner, group)
    with pytest.raises(PermissionError, match="other users"):
        cache_folder.check_private(tmp_path)


def read_only(folder):
    mount = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && cd "$PWD" && exec "$@"'
    under = ["unshare", "--mount", "sh", "-c", mount, folder]
    if not shutil.which("unshare") or subprocess.run([*under, "true"]).returncode:
        pytest.skip("needs the right to make a mount namespace")
    return under


def test_it_works_from_a_read_only_install_with_or_without_a_home_to_write_to(install):
    home = {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": "", "HOME": str(install.cache)}
    everything, sources = read_only(install.root), read_only(install.root / "highground")
    assert install.run(under=everything, **home) == "102 compiled"
    assert "cannot be kept" in install.notes
    assert (install.run(under=sources, **home), install.notes) == ("102 compiled", "")
    assert (install.run(under=everything, **home), install.notes) == ("102 loaded", "")


def test_only_builds_long_unused_are_pruned(install):
    install.run()
    ours, home = install.files[0].parent, install.cache / "highground"
    ages = {"0" * 16: 40, "1" * 16: 20, "notes": 40, f"plugins/{'2' * 16}": 40, ours.name: 40}
    for name, days in ages.items():
        (home / name).mkdir(parents=True, exist_ok=True)
        (home / name / "kernel").touch()
        os.utime(home / name, (time.time() - days * 86_400,) * 2)
    (home / ("3" * 16)).symlink_to(home / "notes")
    os.utime(home / ("3" * 16), (0, 0), follow_symlinks=False)
    install.run("total(0.5)")
    left = {path.parent.name for path in home.rglob("kernel") if not path.parent.is_symlink()}
    assert left == {"1" * 16, "notes", ours.name}

import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from command import COMMAND, DEVICE, assert_same, needs_images, noise, output, refusal, weft
from PIL import Image


def make(*names):
    """File i holds [i]."""
    for number, name in enumerate(names):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        with open(name, "wb") as file:
            np.save(file, np.array([number], np.int32))


def tree(folder="."):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def values(folder):
    return {name: np.load(name).item() for name in tree(folder)}


def batch(*arguments, **options):
    return weft("batch", "--device", DEVICE, *arguments, **options)


def printed(*arguments):
    lines = output("batch", "--device", DEVICE, *arguments).splitlines()
    return [(line["file"], line["outputs"]) for line in map(json.loads, lines)]


@pytest.mark.every_device
def test_files_of_mixed_sizes_keep_their_own_results_and_order():
    Path("in").mkdir()
    arrays = [noise("i2", 3 + i % 4, 40 + i) for i in range(30)]
    for i, array in enumerate(arrays):
        np.save(f"in/{i}.npy", array)
    program = "out total = sum; out floor = maximum(5)"
    assert printed(program, "in", "-o", "floor=out", "-j", "5") == [
        (f"in/{i}.npy", {"total": array.sum()}) for i, array in enumerate(arrays)
    ]
    for i, array in enumerate(arrays):
        assert_same(np.load(f"out/{i}.npy"), np.maximum(array, np.int16(5)))


def test_files_of_one_size_share_a_plan():
    make(*(f"in/{i}.npy" for i in range(9)))
    assert "plans made 1," in batch("add(1)", "in", "-o", "out", "-j", "1", "--stats").stderr


@pytest.mark.parametrize(
    ("pattern", "first", "second"),
    [
        ("out", "out/a.b.npy", "out/sub/c.npy"),
        ("out/v1.0/", "out/v1.0/a.b.npy", "out/v1.0/sub/c.npy"),
        ("out/{name}-x.{ext}", "out/a.b-x.npy", "out/sub/c-x.npy"),
        ("out/{name}/x.npy", "out/a.b/x.npy", "out/sub/c/x.npy"),
        ("out/{folder}/{name}.npy", "out/in/a.b.npy", "out/in/sub/c.npy"),
        ("out/{other}/{name}.npy", "out/{other}/a.b.npy", "out/{other}/sub/c.npy"),
    ],
)
def test_patterns(pattern, first, second):
    make("in/a.b.npy", "in/sub/c.npy")
    assert printed("add(10)", "in", "-r", "-o", pattern) == []
    assert values("out") == {first: 10, second: 11}


def test_names_stay_text():
    names = ["a=b.npy", 'say "hi"\\.npy', "two\nlines.npy", "{ext} %s.npy", "\u5199\u771f.npy"]
    make(*names)
    lines = printed("out a = sum; out b = copy", *names, "-o", "b=out/{name}.npy")
    assert lines == [(name, {"a": i}) for i, name in enumerate(names)]
    assert values("out") == {f"out/{name}": i for i, name in enumerate(names)}


@pytest.mark.every_device
@pytest.mark.parametrize("files", [["part=in"], ["--as", "part", "in/a.npy", "in/b.npy"]])
def test_named_inputs_are_shared(files):
    make("in/a.npy", "in/b.npy", "golden.npy")
    np.save("golden.npy", np.array([7], np.int32))
    assert printed("absdiff(part, golden) | sum", "golden=golden.npy", *files) == [
        ("in/a.npy", {"result": 7}),
        ("in/b.npy", {"result": 6}),
    ]


def test_raw_files():
    Path("in").mkdir()
    Path("in/frame").write_bytes(bytes([1, 2, 3, 4]))
    assert printed("sum", "in", "--raw", "u8:2x2") == [("in/frame", {"result": 10})]


def test_what_is_left_out_is_counted():
    make("in/a.npy", "in/notes.txt", "in/._a.npy", "in/sub/b.npy")
    done = batch("copy", "in", "-o", "out")
    assert done.returncode == 0 and values("out") == {"out/a.npy": 0}
    assert "left out 1 file" in done.stderr and "left out 1 subfolder" in done.stderr


def test_a_circle_of_links_ends():
    make("in/a.npy")
    Path("in/again").symlink_to(".")
    assert len(batch("sum", "in", "-r").stdout.splitlines()) == 1


def test_bad_files_stop_nothing():
    Path("in").mkdir()
    Path("in/a.npy").touch()
    Path("in/b.npy").symlink_to("absent")
    np.save("in/c.npy", np.zeros(5, np.uint8))
    for name in "de":
        np.save(f"in/{name}.npy", np.full((2, 2, 3), 9, np.uint8))
    os.truncate("in/d.npy", os.path.getsize("in/d.npy") - 1)
    done = batch("gray", "absent.npy", "in", "-o", "out")
    heading, *failures = done.stderr.splitlines()
    assert (done.returncode, heading) == (1, "weft: 5 of 6 files failed:")
    causes = {"absent": "No such", "a": "empty", "b": "No such", "c": "gray", "d": "11 bytes"}
    for failure, (name, cause) in zip(failures, causes.items(), strict=True):
        assert f"{name}.npy: " in failure and cause in failure
    assert os.listdir("out") == ["e.npy"] and np.load("out/e.npy").tolist() == [[9, 9], [9, 9]]


@needs_images
def test_each_damaged_image_gets_its_own_cause():
    Path("in").mkdir()
    image = noise("u1", 120, 120, 3)
    for i in range(24):
        path = Path(f"in/{i}.{['png', 'jpg', 'PNG'][i % 3]}")
        Image.fromarray(image).save(path)
        if i % 3 < 2:
            os.truncate(path, path.stat().st_size // 2)
    done = batch("copy", "in", "-o", "out/{name}.tif", "-j", "8")
    failures = done.stderr.splitlines()[1:]
    assert (done.returncode, len(failures), len(os.listdir("out"))) == (1, 16, 8)
    for failure in failures:
        assert ("jpeg" in failure.lower()) == (".jpg" in failure), failure
    for name in tree("out"):
        assert_same(np.array(Image.open(name)), image)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["copy", "in", "other", "-o", "out"], "would both be saved"),
        (["copy", "in", "in/a.npy", "-o", "out"], "would both be saved"),
        (["copy", "in/a.npy", "in/a.old", "-o", "out/{name}.npy"], "would both be saved"),
        (["out x = copy; out y = abs", "in", "-o", "x=out", "-o", "y=out/../out"], "two outputs"),
        (["copy", "in", "-o", "out.npy"], "one file for every input"),
        (["copy", "in", "-o", "out/{name}.docx"], ".npy"),
        (["copy", "in", "-o", "other"], "--overwrite"),
        (["copy", "in", "-o", "in"], "--replace-inputs"),
        (["copy", "in", "-o", "link/", "--overwrite"], "would replace an input"),
        (["add(b)", "in", "b=other/a.npy", "-o", "other", "--overwrite"], "would replace an input"),
        (["copy", "in", "-o", "out", "--overwrite", "--skip-existing"], "exclude each other"),
        (["add(a, b)", "a=in", "b=other"], "only one input may vary"),
        (["cpoy", "in", "-o", "out"], "did you mean 'copy'?"),
        (["photo | abs", "in", "-o", "out"], "--as NAME"),
        (["out edges = copy", "in", "-o", "egdes=out"], "did you mean 'edges'?"),
        (["copy"], "needs files or a folder"),
    ],
)
def test_a_wrong_command_line_is_one_message_and_changes_nothing(arguments, cause):
    make("in/a.npy", "in/b.npy", "in/a.old", "other/a.npy")
    Path("link").symlink_to("in")
    before = tree()
    message = refusal(2, "batch", *arguments)
    assert cause in message and message.count("weft: ") == 1
    assert tree() == before and not Path("out").exists()


def test_a_folder_without_inputs():
    make("in/sub/a.npy")
    assert "-r looks in subfolders" in refusal(1, "batch", "copy", "in")


@pytest.mark.parametrize(("option", "expected"), [("--overwrite", 10), ("--skip-existing", 2)])
def test_existing_outputs(option, expected):
    make("in/a.npy", "in/b.npy", "out/a.npy")
    assert batch("add(10)", "in", "-o", "out", option).returncode == 0
    assert values("out") == {"out/a.npy": expected, "out/b.npy": 11}


def test_a_file_may_replace_itself_and_no_other():
    make("in/a.npy", "in/ax.npy")
    options = ["--replace-inputs", "--overwrite", "-o"]
    assert "replace an input" in refusal(2, "batch", "copy", "in", *options, "in/{name}x.npy")
    assert printed("add(10)", "in", *options, "in") == []
    assert values("in") == {"in/a.npy": 10, "in/ax.npy": 11}


def test_the_files_of_parts_replace_nothing():
    make("in/a.npy", "in/a.min.npy", "out/a.max.npy")
    before = tree()
    for pattern, cause in [("in/{name}.npy", "replace an input"), ("out", "exists")]:
        done = batch("minmax", "in/a.npy", "x=in/a.min.npy", "--replace-inputs", "-o", pattern)
        assert done.returncode == 1 and cause in done.stderr
        assert tree() == before


def on_terminal(*arguments):
    reader, terminal = pty.openpty()
    batch(*arguments, stderr=terminal)
    os.close(terminal)
    with open(reader, "rb", buffering=0) as screen:
        return screen.read(65536).decode()


def test_only_a_terminal_gets_a_bar():
    make("in/a.npy", "in/b.npy")
    Path("in/c.npy").touch()
    shown = on_terminal("sum", "in", "-j", "1")
    assert shown.startswith("\r[....") and "####] 3/3" in shown
    summary = shown.rpartition("\033[K")[2]
    assert "2 files done" in summary and "1 of 3 files failed" in summary
    assert "\r" not in batch("sum", "in").stderr


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_slow_file_holds_up_no_other_and_an_interrupt_leaves_only_whole_files():
    os.mkfifo("slow.npy")
    make("a.npy", "b.npy")
    arguments = ["batch", "add(1)", "slow.npy", "a.npy", "b.npy", "-o", "out", "-j", "2"]
    with subprocess.Popen([COMMAND, *arguments, "--device", "cpu"]) as process:
        try:
            wait_for(Path("out/b.npy").exists)
        finally:
            process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert values("out") == {"out/a.npy": 1, "out/b.npy": 2}

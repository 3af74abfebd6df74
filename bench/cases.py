"""The programs that are checked and timed."""

from dataclasses import dataclass, replace
from pathlib import Path

JOB_FOLDER = Path(__file__).parent / "jobs"
# Each is the width of some job's input or result.
ODD_WIDTHS = {"3840": "3839", "1920": "1919", "1200": "1199", "608": "607", "67108864": "67108863"}
OTHER_NUMBERS = {
    **{"2160": "2000", "1080": "1000", "540": "500", "675": "625", "342": "316"},
    **{"67108864": "50000000", "123.675": "120.5", "(100)": "(90)", "(40)": "(30)"},
    **{"128)": "120)", "(1.5)": "(2.5)"},
}
PRIMITIVE_COUNTS = (1 << 16, 1 << 20, 1 << 26)


@dataclass(frozen=True)
class Case:
    inputs: str
    text: str
    placement: str = "packed"

    def fields(self) -> tuple[str, str, str]:
        """As bench_check and bench_gpu take them."""
        return self.placement, self.inputs, self.text

    def substituted(self, changes: dict[str, str]) -> "Case":
        inputs, text = self.inputs, self.text
        for old, new in changes.items():
            inputs, text = inputs.replace(old, new), text.replace(old, new)
        return replace(self, inputs=inputs, text=text)

    def at_odd_width(self) -> "Case":
        return self.substituted(ODD_WIDTHS)

    def on_region(self) -> "Case":
        return replace(self, placement="region")

    def with_other_numbers(self) -> "Case":
        return self.substituted(OTHER_NUMBERS)


def named_parts(call: str, parts: str) -> str:
    """A program with an output for each part, as a check takes only arrays."""
    return "; ".join(f"out {part} = {call}.{part}" for part in parts.split())


def read_job(path: Path) -> Case:
    header, *statements = path.read_text().splitlines()
    return Case(header.removeprefix("# inputs:").strip(), "; ".join(statements))


JOBS = {path.stem: read_job(path) for path in sorted(JOB_FOLDER.glob("*.weft"))}

# Not jobs: these show whether the speed is general.
CHAINS = [
    Case("a=u8:2160x3840x4 b=u8:2160x3840x4", "a | multiply(b, scale=8) | add(16)"),
    Case("a=u8:4320x7680x3", "a | gray"),
    Case("a=u8:2160x3840x3", "a | flip"),
    Case("a=u8:2160x3840x3", "a | transpose"),
    Case("a=u8:2160x3840x3", "a | gaussian(5)"),
    Case("a=u8:2160x3840", "a | gaussian(31)"),
    Case("a=u16:3000x4000", "a | box(3, border=mirror) | sharpen"),
    Case("a=f32:2160x3840", "a | gaussian(7) | gradient_magnitude"),
    Case("a=u8:2160x3840x3", "a | resize(640, 360)"),
    Case("a=u8:1080x1920x3", "a | resize(3840, 2160, filter=cubic)"),
    Case("a=u8:64x256x256x3", "a | crop(16, 16, 224, 224) | cast(bf16) | divide(255) | planar"),
    Case("a=f32:4096x4096", "a | sum(axis=0)"),
    Case("a=f32:262144x100", "a | max(axis=1)"),
    Case("a=f32:1048576x16", "a | cumsum(axis=1)"),
    Case("a=u8:64x720x1280x3", "a | mean(axis=0) | cast(u8)"),
    Case("a=u8:8192x32x32x3", "a | flip | box(3)"),
    Case("a=f32:4096x4096", "a | max_with_index.index"),
    Case("a=u16:2160x3840x3", "a | std(per=channel)"),
    Case("a=i16:50000001", "a | multiply(3, scale=2) | abs | max"),
    Case("a=u8:2160x3840x3", named_parts("to_yuv(a, nv12, bt709, limited)", "y uv")),
    Case("a=u8:2160x1920x4", "a | from_yuv(yuyv, bt709, limited)"),
    Case("a=u32:2160x640x4", "a | from_yuv(v210, bt709, limited)"),
    Case("a=u16:2160x3840", "a | demosaic(rggb, adaptive)"),
    Case("a=u8:2160x3840x3", "a | to_lab"),
    Case("a=u8:2160x3840x3 b=u8:256", "a | lookup(b)"),
    Case("a=u8:2160x3840x4 b=u8:2160x3840x4", "a | composite(b)"),
    Case("a=u8:2160x3840", "a | histogram(256)"),
    Case("a=f16:4096x4096", "a | gelu"),
    Case("a=f16:4096x4096", "a | quantize_dynamic(i8, block=32).values"),
]


def primitive_cases(count: int) -> dict[str, Case]:
    return {
        "cumsum": Case(f"a=u32:{count}", "a | cumsum(type=u32)"),
        "select": Case(f"a=u32:{count}", "a | select(greater(a, 2147483647))"),
    }

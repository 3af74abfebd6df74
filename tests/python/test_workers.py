"""Forked and spawned processes. Each test has an interpreter of its own, which has not forked."""

import pytest
from machine import needs_gpu, script

METHODS = ["fork", "spawn"]


@pytest.mark.parametrize("method", METHODS)
def test_a_pool_runs_a_plan_that_its_parent_has_run(method, tmp_path):
    source = f"""
        import multiprocessing, numpy, weft

        @weft.plan
        def level(image):
            return image.box(5).sum()

        if __name__ == "__main__":
            images = [numpy.full((1000, 1000), i, "u1") for i in range(4)]
            level(images[0])
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                print(*pool.map(level, images))
    """
    assert script(tmp_path, source) == "0 1000000 2000000 3000000\n"


@pytest.mark.parametrize("method", METHODS)
def test_data_loader_workers_run_a_plan(method, tmp_path):
    pytest.importorskip("torch")
    source = f"""
        import torch, weft

        class Images(torch.utils.data.Dataset):
            def __init__(self):
                self.transform = weft.plan(lambda x: x.resize(8, 8).planar())

            def __len__(self):
                return 4

            def __getitem__(self, i):
                return self.transform(torch.full((900 + i, 900, 3), i, dtype=torch.uint8))

        if __name__ == "__main__":
            images = Images()
            images[0]
            loader = torch.utils.data.DataLoader(
                images, batch_size=2, num_workers=2, multiprocessing_context="{method}"
            )
            print(*(int(batch.sum()) // 192 for batch in loader))
    """
    assert script(tmp_path, source) == "1 5\n"


@needs_gpu
@pytest.mark.parametrize(
    ("method", "parent", "printed"),
    [("fork", "cuda", "fork"), ("fork", "cpu", "3.0"), ("spawn", "cuda", "3.0")],
)
def test_a_worker_has_cuda_unless_it_was_forked_after_cuda(method, parent, printed, tmp_path):
    source = f"""
        import multiprocessing, numpy, weft

        def total(device):
            try:
                return str(weft.run("sum", numpy.ones(3), device=device))
            except weft.DeviceError as error:
                return str(error)

        if __name__ == "__main__":
            total("{parent}")
            with multiprocessing.get_context("{method}").Pool(1) as pool:
                print(*pool.map(total, ["cuda", "cpu"]), sep="\\n")
    """
    on_gpu, on_cpu = script(tmp_path, source).splitlines()
    assert printed in on_gpu and on_cpu == "3.0"

"""Finds the edges in an image that no process holds whole, with Dask on a local cluster.

For several machines, give `Client` the address of their scheduler."""

import argparse
import sys
from typing import Any

import dask.array
import numpy
from distributed import Client

import weft

TILES_PER_SIDE = 4


@weft.plan
def edges(photo: weft.Value) -> weft.Value:
    return photo.gray().gaussian(5).gradient_magnitude() > 100


def tiled_edges(photo: Any) -> Any:
    # With no boundary from Dask, each step applies its own border at the image's true edges.
    return photo.map_overlap(
        edges,
        depth=edges.halo(photo),
        boundary="none",
        drop_axis=2,
        meta=numpy.empty((0, 0), bool),
    )


def random_photo(side: int) -> Any:
    """Each tile is made by the worker that needs it, as one of a Zarr file would be read."""
    tile = -(-side // TILES_PER_SIDE)
    generator = dask.array.random.default_rng(1)
    return generator.integers(0, 256, (side, side, 3), dtype="uint8", chunks=(tile, tile, 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=20_000, help="in pixels")
    parser.add_argument("--check", action="store_true", help="also run the image whole, here")
    arguments = parser.parse_args()
    photo = random_photo(arguments.side)
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None):
        mask = tiled_edges(photo)
        print(f"{mask.sum().compute()} pixels lie on edges, in {photo.npartitions} tiles")
        tiled = mask.compute() if arguments.check else None
    if tiled is not None:
        if not numpy.array_equal(tiled, edges(photo.compute(scheduler="synchronous"))):
            sys.exit("The mask differs from the result of one process")
        print("The mask equals the result of one process")


if __name__ == "__main__":
    main()

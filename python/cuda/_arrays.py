# SPDX-License-Identifier: GPL-3.0-or-later
"""Arrays on the rings, and the stream that orders their use: CuPy's or NumPy's."""

import math
import weakref
from types import SimpleNamespace
from typing import Any

import numpy as np


class HostStream:
    """What `self.stream` is on the CPU backend, where work is over when its call returns."""

    ptr = 0

    def use(self) -> "HostStream":
        return self

    def synchronize(self) -> None:
        pass

    def __enter__(self) -> "HostStream":
        return self

    def __exit__(self, *_raised: object) -> None:
        pass


class HostArrays:
    xp = np
    stream = HostStream()

    def view(self, address: int, shape: tuple[int, ...], dtype: Any, owner: object) -> Any:
        layout = {"data": (address, False), "typestr": "|u1", "version": 3}
        size = {"shape": (math.prod(shape) * dtype.itemsize,)}
        memory = SimpleNamespace(__array_interface__=layout | size, owner=owner)
        return np.asarray(memory).view(dtype).reshape(shape)

    def free_idle_memory(self) -> None:
        pass


class DeviceArrays:
    # CuPy and PyTorch pool memory by stream, so a new stream for each block would leak.
    _idle_streams: list[Any] = []

    def __init__(self) -> None:
        try:
            import cupy
        except ImportError as cause:
            raise ImportError(
                "A Python GPU block needs CuPy. Install it with `pip install cupy-cuda13x` "
                "(`cupy-cuda12x` for CUDA 12), or from conda-forge as `cupy`."
            ) from cause
        self.xp = cupy
        # A blocking stream takes turns with the default one, on which __init__(), setters
        # and PyTorch queue their work. So none of them has to synchronise.
        try:
            self.stream = self._idle_streams.pop()
        except IndexError:
            self.stream = cupy.cuda.Stream(non_blocking=False)
        weakref.finalize(self, self._idle_streams.append, self.stream)
        self._device = cupy.cuda.Device().id

    def view(self, address: int, shape: tuple[int, ...], dtype: Any, owner: object) -> Any:
        cuda = self.xp.cuda
        size = math.prod(shape) * dtype.itemsize
        memory = cuda.UnownedMemory(address, size, owner, self._device)
        return self.xp.ndarray(shape, dtype, cuda.MemoryPointer(memory, 0))

    def free_idle_memory(self) -> None:
        self.xp.fft.config.get_plan_cache().clear()
        self.xp.get_default_memory_pool().free_all_blocks(self.stream)

"""A test that asks for `kernel` runs on each kernel that this processor has."""

import pytest

from ballotmesh.groups.kernel import KERNEL_VARIABLE, Kernel, chosen_kernel, usable_kernels
from ballotmesh.groups.modp.powers import fixed_base


def forget_kernel():
    chosen_kernel.cache_clear()
    fixed_base.cache_clear()


@pytest.fixture(params=[kernel.name.lower() for kernel in Kernel])
def kernel(request, monkeypatch):
    if request.param not in usable_kernels():
        pytest.skip(f"this processor cannot run {request.param}")
    monkeypatch.setenv(KERNEL_VARIABLE, request.param)
    forget_kernel()
    yield usable_kernels()[request.param]
    forget_kernel()

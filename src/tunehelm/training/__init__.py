"""Fitting loops. Only this package imports JAX, so import it only in order to fit."""

import os
from importlib.util import find_spec

# On a GPU, JAX would take three quarters of the memory at once, sum in no fixed order, and
# multiply with fewer bits than NumPy serves with. It reads these when it starts.
if find_spec("jax_plugins"):  # where each of JAX's GPU packages installs itself
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    os.environ.setdefault("XLA_FLAGS", "--xla_gpu_deterministic_ops=true")
    os.environ.setdefault("JAX_DEFAULT_MATMUL_PRECISION", "highest")

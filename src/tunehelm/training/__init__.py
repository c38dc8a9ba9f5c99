"""Fitting loops. Only this package imports JAX, so import it only in order to fit."""

import os

# On a GPU, JAX would take three quarters of the memory at once, sum in no fixed order, and
# multiply with fewer bits than NumPy serves with. It reads these when it starts.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ.setdefault("XLA_FLAGS", "--xla_gpu_deterministic_ops=true")
os.environ.setdefault("JAX_DEFAULT_MATMUL_PRECISION", "highest")

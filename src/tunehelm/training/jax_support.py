"""Whether JAX runs here. It has no build for some systems, and on x86 it needs a CPU with AVX."""

from functools import cache

from tunehelm.errors import MissingDataError


@cache
def has_jax() -> bool:
    try:
        import jax  # noqa: F401
    except (ImportError, RuntimeError):  # the second is jaxlib's answer to a CPU without AVX
        return False
    return True


def require_jax() -> None:
    if not has_jax():
        raise MissingDataError(
            "This needs JAX to train, and JAX does not load on this machine. "
            "Use the default method, or train on another machine."
        )

"""A real Ray cluster that stays on loopback."""

import os
from contextlib import contextmanager
from secrets import token_hex
from tempfile import TemporaryDirectory
from unittest.mock import patch

# Ray reads these as it is imported, here and in each process that it starts.
ENVIRONMENT = {
    # On any system, this keeps it on 127.0.0.1. Or it would look up its route to 8.8.8.8.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Or it would ask a cloud's metadata service about any TPU on the machine.
    "RAY_OVERRIDE_RESOURCES": '{"TPU": 0}',
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_AUTH_TOKEN": token_hex(),  # or it would write one into ~/.ray
    "RAY_worker_niceness": "0",  # or other tests would starve the workers
}


@contextmanager
def loopback_cluster(*cores, **head_settings):
    """A node for each number of cores. The first is the head."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, ENVIRONMENT, RAY_TMPDIR=folder):
        from ray._private import ray_constants
        from ray.cluster_utils import Cluster

        assert not ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported before its settings"
        cluster = Cluster()
        try:
            # Even with the dashboard and the statistics off, this process of the head's asks
            # cloud metadata services where it is, and reports that the statistics are off.
            with patch("ray._private.node.Node.start_api_server"):
                quiet = {"include_dashboard": False, "include_log_monitor": False}
                cluster.add_node(num_cpus=cores[0], no_monitor=True, **quiet, **head_settings)
            for count in cores[1:]:
                cluster.add_node(num_cpus=count)
            yield cluster
        finally:
            cluster.shutdown()

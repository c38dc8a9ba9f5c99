"""One process's application, under Uvicorn."""

import uvicorn

from tunehelm.web.app import create_app
from tunehelm.web.serving import Serving

# Browsers keep an audio request open for as long as they are paused.
GRACE_SECONDS = 3
# Longer than proxies and clients keep an idle connection, so that they are the ones to close it.
KEEP_ALIVE_SECONDS = 130


def uvicorn_for(serving: Serving) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(serving),
        ws="none",
        log_level="warning",
        access_log=False,  # a query holds what a listener looked for
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    return uvicorn.Server(config)

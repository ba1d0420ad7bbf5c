"""Caddy on loopback, with one of our Caddyfiles and a certificate of its own making."""

import asyncio
import re
import ssl
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tools.harness.processes import home_at
from tools.harness.programs import need
from tools.harness.terminal import PATIENCE_S

_DOCS = Path(__file__).parents[2] / "docs"
_OPTIONS = """{
    admin off
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
}
"""


@asynccontextmanager
async def caddy(folder, port, inner_port, page="web.md", recipe=None):
    if recipe is None:
        (recipe,) = re.findall(r"```caddyfile\n(.*?)```", (_DOCS / page).read_text(), re.S)
    recipe = recipe.replace("games.example {", f"localhost:{port} {{\n tls internal")
    recipe = re.sub(r"127.0.0.1:\d+", f"127.0.0.1:{inner_port}", recipe)
    (folder / "Caddyfile").write_text(_OPTIONS + recipe)
    with (folder / "caddy.log").open("w") as log:
        process = await asyncio.create_subprocess_exec(
            need("caddy"), "run", cwd=folder, env=home_at(str(folder)), stdout=log, stderr=log
        )
    try:
        async with asyncio.timeout(PATIENCE_S):
            while not await _has_certificate(port):
                assert process.returncode is None, (folder / "caddy.log").read_text()
                await asyncio.sleep(0.02)
        yield
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def _has_certificate(port):
    trusting = ssl.create_default_context()
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    try:
        _reader, writer = await asyncio.open_connection(
            "127.0.0.1", port, ssl=trusting, server_hostname="localhost"
        )
    except OSError:
        return False
    writer.transport.abort()
    return True

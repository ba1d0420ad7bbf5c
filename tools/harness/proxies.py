"""Proxies on loopback: one that makes a link far, thin or frozen, and one that speaks HTTP."""

import asyncio
from contextlib import suppress
from math import inf

_CHUNK_BYTES = 512


class Proxy:
    """Use it with `async with`. `port` is where it listens, and `dialled` counts connections."""

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.dialled, self._tasks, self._writers = 0, [], []
        return self

    async def __aexit__(self, *failure):
        self.kill()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def kill(self):
        self._server.close()
        self.hang_up()

    def hang_up(self):
        for task in self._tasks:
            task.cancel()
        for writer in self._writers:
            writer.transport.abort()

    def _accept(self, reader, writer):
        self.dialled += 1
        self._writers.append(writer)
        self._tasks.append(asyncio.create_task(self._serve(reader, writer)))

    async def _serve(self, reader, writer):
        with suppress(OSError, EOFError):
            port = await self._target(reader, writer)
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            self._writers.append(far_writer)
            await asyncio.gather(self._pipe(reader, far_writer), self._pipe(far_reader, writer))
        writer.close()

    async def _pipe(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()


class SlowProxy(Proxy):
    """It delays each direction, limits its bytes a second, and passes nothing while `frozen`."""

    def __init__(self, target, delay_s=0.0, bytes_per_s=inf):
        self.target, self.delay_s, self.bytes_per_s = target, delay_s, bytes_per_s
        self.frozen = False
        self.seen = bytearray()

    async def _target(self, reader, writer):
        return self.target

    async def _pipe(self, reader, writer):
        loop, queue = asyncio.get_running_loop(), asyncio.Queue()

        async def deliver():
            while (item := await queue.get())[1]:
                await asyncio.sleep(item[0] - loop.time())
                writer.write(item[1])
            writer.close()

        self._tasks.append(asyncio.create_task(deliver()))
        free_at, size = 0, 65536 if self.bytes_per_s == inf else _CHUNK_BYTES
        with suppress(OSError):
            while data := await reader.read(size):
                self.seen += data
                if not self.frozen:
                    free_at = max(free_at, loop.time()) + len(data) / self.bytes_per_s
                    queue.put_nowait((free_at + self.delay_s, data))
        queue.put_nowait((0, b""))


class HttpProxy(Proxy):
    """It answers CONNECT in HTTP/1.0, as tinyproxy does, and dials only loopback."""

    def __init__(self, status="200 Connection established"):
        self.status, self.requests = status, []

    async def _target(self, reader, writer):
        self.requests.append(request := (await reader.readuntil(b"\r\n\r\n")).decode())
        writer.write(f"HTTP/1.0 {self.status}\r\n\r\n".encode())
        if not self.status.startswith("200"):
            raise EOFError
        return int(request.split()[1].rpartition(":")[2])

import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** For a server that cannot be asked to find one itself. */
export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

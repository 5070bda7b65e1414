import { finished } from 'node:stream/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { OWNER } from '../service/access.js';
import { Service } from '../service/service.js';
import { traceOf } from '../service/trace.js';
import { createMcpServer } from './mcp-server.js';

/** Serves one client, until it closes standard input or `stopped` resolves. */
export async function mcpOverStdio(
  { workspace, allowChanges }: { workspace?: string; allowChanges?: boolean },
  stopped: Promise<unknown>,
): Promise<void> {
  const service = new Service({ workspace, namesWorkspace: true, mustExist: true });
  service.on('failed', (tool, error) =>
    console.error(`${tool} failed. Please report this:\n${traceOf(error)}`),
  );
  const connection = serveStdio(() =>
    createMcpServer(service, { caller: OWNER, allowChanges, hasFiles: true }),
  );
  await Promise.race([finished(process.stdin, { writable: false }).catch(() => {}), stopped]);
  await connection.close();
  await service.stop();
}

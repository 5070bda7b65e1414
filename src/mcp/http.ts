import { createMcpHandler } from '@modelcontextprotocol/server';
import type { Caller } from '../service/access.js';
import type { Service } from '../service/service.js';
import { createMcpServer } from './mcp-server.js';

/** Streamable HTTP. Each request gets a server of its own, with the tools that its token allows. */
export function mcpOverHttp(
  service: Service,
  { allowChanges, mostBytes }: { allowChanges?: boolean; mostBytes: number },
) {
  const handler = createMcpHandler(
    ({ authInfo }) => createMcpServer(service, { caller: authInfo?.extra?.caller as Caller, allowChanges }),
    { maxRequestBodySize: mostBytes },
  );
  return (request: Request, caller: Caller): Promise<Response> =>
    handler.fetch(request, {
      authInfo: { token: '', clientId: caller.name ?? '', scopes: [caller.role], extra: { caller } },
    });
}

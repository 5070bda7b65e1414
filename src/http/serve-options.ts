import { z } from 'zod';
import * as field from '../operations/fields.js';

const list = (description: string, placeholder: string) =>
  field.names.optional().meta({ description, placeholder });

export const serveOptions = z.strictObject({
  port: z
    .int()
    .min(0)
    .max(65_535)
    .default(8642)
    .meta({ description: 'The port, or 0 for any that is free.', placeholder: 'n' }),
  host: z.string().trim().min(1).default('127.0.0.1').meta({
    description: 'The address to listen on. Any but loopback needs a token.',
    placeholder: 'address',
  }),
  task: field.text('The task behind /predict, where the workspace has several.'),
  allowHost: list('Other names that this server answers to, as behind a proxy.', 'names'),
  allowOrigin: list('Origins whose pages may call it, such as https://app.example.com.', 'origins'),
  rate: z
    .int()
    .min(1)
    .default(10_000)
    .meta({ description: 'Requests a second from each token.', placeholder: 'n' }),
  every: z
    .number()
    .min(0)
    .max(86_400)
    .default(300)
    .meta({ description: 'The pause between runs of the routine; 0 for no runs.', placeholder: 'seconds' }),
  allowChanges: z.boolean().optional().describe('Let an admin promote and roll back over MCP too.'),
  quiet: z.boolean().optional().describe('Log failures only, not every request.'),
  workspace: z.string().optional().meta({ description: field.WORKSPACE, placeholder: 'folder|url' }),
});
export type ServeOptions = z.input<typeof serveOptions>;
export type ServeSettings = z.output<typeof serveOptions>;

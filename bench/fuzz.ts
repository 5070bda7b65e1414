import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { openWorkspace } from 'stilltrue';
import { shuffled } from './data-folder.js';
import { serving, withServer } from './load.js';
import { python } from './peers.js';
import { TASK } from './scratch-workspace.js';
import type { Section } from './section.js';
import { CATALOGUE, openSite, World } from './taste/world.js';
import { inScratch } from './whole-process.js';

/** Without a token, so that no generated request can name a file or make the server call an address. */
export const fuzz: Section = (data) =>
  inScratch(async (path) => {
    const rows = shuffled(data.rows('streams/games'), 1).map(({ id, text, label, item }) => ({
      id,
      text,
      label,
      item,
    }));
    const workspace = await openWorkspace(path('workspace'));
    await workspace.init(TASK, { from: rows.slice(0, 300), encoder: 'none' });
    await workspace.import(TASK, rows.slice(300, 700), { drawn: 'random' });
    const world = new World({ seed: 1, readers: 20, itemsAGenre: 10, joining: 1, rotates: false });
    await openSite({ world, workspace, clock: { now: 0 } }, 4);
    await workspace.close();
    const known = `[parameters]\n"path.task" = "${TASK}"\n"path.item" = "death_stranding"\n"path.catalogue" = "${CATALOGUE}"\n`;
    writeFileSync(path('config.toml'), `${readFileSync('bench/peers/schemathesis.toml')}\n${known}`);
    const program = resolve(dirname(python('schemathesis')), 'schemathesis');
    return withServer(
      serving(path('workspace')),
      { log: path('log'), env: { HF_HUB_OFFLINE: '1' } },
      async (url) => {
        const words = [
          '--no-color',
          '--config-file',
          'config.toml',
          'run',
          `${url}/openapi.json`,
          '--checks',
          'all',
          '--seed',
          '1',
        ];
        const { stdout, status } = spawnSync(program, words, {
          cwd: path(''),
          encoding: 'utf8',
          maxBuffer: 2 ** 28,
        });
        return `\`\`\`text\n${status === 0 ? stdout.slice(stdout.lastIndexOf('API Operations')) : stdout}\`\`\``;
      },
    );
  });

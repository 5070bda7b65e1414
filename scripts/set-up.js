// Lets `npm start` and `npm test` work alone in a fresh clone.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const installed = changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');

// The native runtime would download CUDA libraries, which Stilltrue does not use.
process.env.ONNXRUNTIME_NODE_INSTALL = 'skip';
// `npm ci` builds too, through the `prepare` script.
execSync(installed ? 'npm run -s build' : 'npm ci --include=dev', { stdio: ['ignore', 2, 2] });

// npm run bench -- DATA_DIR [SECTION...] [--fresh]
import { mkdirSync, rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { agreement } from './agreement.js';
import { alarms, falseAlarms } from './alarms.js';
import { auditDesign } from './audit-design.js';
import { audits } from './audits.js';
import { batches } from './batches.js';
import { certificates } from './certificates.js';
import { classifiers } from './classifiers.js';
import { DataFolder } from './data-folder.js';
import { fuzz } from './fuzz.js';
import { gates } from './gates.js';
import { harm } from './harm.js';
import { healthyYear } from './healthy-year.js';
import { labelAlerts } from './label-alerts.js';
import { labelFree, labelFreeSwung, otherShifts } from './label-free.js';
import { localLlm } from './local-llm.js';
import { pairs } from './pairs.js';
import { replay } from './replay.js';
import { RESULTS, rememberIn, type Section } from './section.js';
import { servingSpeed } from './serving.js';
import { scale, speed } from './speed.js';
import { summaries } from './summaries.js';
import { targeted } from './targeted.js';
import { tasteCuts, tasteOffPolicy, tasteRanking } from './taste/logs.js';
import { tasteAlerts, tasteReplay } from './taste/simulated.js';
import { tasteSpeed } from './taste/speed.js';
import { workspaceSpeed } from './workspace-speed.js';
import { wrongLabels } from './wrong-labels.js';

const SECTIONS: Record<string, Section> = {
  classifiers,
  pairs,
  'false-alarms': falseAlarms,
  alarms,
  'label-free': labelFree,
  'label-free-swung': labelFreeSwung,
  'other-shifts': otherShifts,
  audits,
  'audit-design': auditDesign,
  harm,
  gates,
  batches,
  targeted,
  speed,
  scale,
  replay,
  'healthy-year': healthyYear,
  'workspace-speed': workspaceSpeed,
  serving: servingSpeed,
  certificates,
  summaries,
  'local-llm': localLlm,
  fuzz,
  agreement,
  'wrong-labels': wrongLabels,
  'label-alerts': labelAlerts,
  'taste-ranking': tasteRanking,
  'taste-cuts': tasteCuts,
  'taste-off-policy': tasteOffPolicy,
  'taste-alerts': tasteAlerts,
  'taste-replay': tasteReplay,
  'taste-speed': tasteSpeed,
};

const { values, positionals } = parseArgs({
  options: { fresh: { type: 'boolean' } },
  allowPositionals: true,
});
const [folder, ...chosen] = positionals;
if (!folder || chosen.some((name) => !(name in SECTIONS))) {
  console.error(`Usage: npm run bench -- DATA_DIR [${Object.keys(SECTIONS).join('|')}...] [--fresh]`);
  console.error('docs/benchmarks.md describes the data.');
  process.exit(2);
}

mkdirSync(RESULTS, { recursive: true });
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const name of chosen.length > 0 ? chosen : Object.keys(SECTIONS)) {
  const file = `${RESULTS}/${name}.json`;
  if (values.fresh) rmSync(file, { force: true });
  console.log(`\n## ${name}\n\n${await SECTIONS[name](new DataFolder(folder), rememberIn(file))}`);
}

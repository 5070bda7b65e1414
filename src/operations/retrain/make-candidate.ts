import type { RetrainDecision } from '../../drift/retrain-decision.js';
import type { RetrainInput, RetrainResult } from '../retrain.js';
import { monitor } from '../status/monitor.js';
import { corpusOf } from '../workspace/corpus.js';
import { changeTask, type Task } from '../workspace/task.js';
import { windowOf } from '../workspace/texts.js';
import { addVersion, listVersions } from '../workspace/versions.js';
import { recalibrateLive } from './recalibrate-live.js';
import { trainVersion } from './train-version.js';

export interface Made {
  did: RetrainResult['did'];
  version: number | null;
  decision: RetrainDecision;
  notes: string[];
}

export async function makeCandidate(task: Task, input: RetrainInput): Promise<Made> {
  const { retrain: decision, drift, model } = await monitor(task);
  const made: Made = { did: 'nothing', version: null, decision, notes: [] };
  const onlyCalibration = decision.decision === 'recalibrate' && model.kind !== 'logged';
  if (input.ifNeeded && !onlyCalibration && decision.decision !== 'retrain') return made;
  // Asked outright, it learns from any new labels, which recalibrates too.
  const recalibrates = input.recalibrate || (onlyCalibration && (input.ifNeeded || decision.newLabels === 0));

  if (!recalibrates && input.encoder === undefined && input.seed === undefined) {
    const { hash } = await corpusOf(task);
    const same = (await listVersions(task)).findLast(
      ({ provenance }) =>
        provenance.corpusHash === hash &&
        String(provenance.features ?? []) === String(task.settings.featureColumns),
    );
    if (same) return same.state === 'candidate' ? { ...made, did: 'reused', version: same.version } : made;
  }
  const fresh = recalibrates ? await recalibrateLive(task) : await trainVersion(task, input, made.notes);
  const { changed, effect, signals } = drift;
  const provenance = {
    trafficUntil: (await windowOf(task))?.until ?? null,
    drift: signals && { changed, effect, wordPsi: signals.wordPsi.value, coverage: signals.coverage.value },
    ...fresh.provenance,
  };
  // The last chance for a cancelled job to stop.
  task.onProgress?.({ step: 'Storing the model', done: 0, total: 1 });
  const version = await changeTask(task, (task) => addVersion(task, { ...fresh, provenance }));
  return { ...made, did: recalibrates ? 'recalibrated' : 'trained', version };
}

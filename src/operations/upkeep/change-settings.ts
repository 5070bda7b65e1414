import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import { list } from '../../base/words.js';
import { nameKey } from '../../formats/column-names.js';
import { stratumName } from '../../labelling/strata.js';
import { touchTraffic, writeSettings } from '../../store/tasks.js';
import { flagOf, type WorkspaceContext } from '../operation.js';
import type { SettingsInput, SettingsResult } from '../settings.js';
import { record } from '../workspace/log.js';
import { changeTask, openTask, resultOn, type Task } from '../workspace/task.js';
import {
  batchSizes,
  type GivenSettings,
  labellingFields,
  STRATUM_SETTINGS,
  type StoredSettings,
  servingFields,
  settingFields,
  settingsIn,
  withDefaults,
} from '../workspace/task-settings.js';

const NAMES = Object.keys(settingFields.shape) as (keyof GivenSettings)[];

export async function changeSettings(
  input: SettingsInput,
  context: WorkspaceContext,
): Promise<SettingsResult> {
  const set = settingsIn(input);
  const reset = (input.reset ?? []).map(settingNamed);
  if (Object.keys(set).length + reset.length > 0)
    await changeTask(await openTask(input.task, context), (task) => store(task, set, reset, input.stratum));
  const task = await openTask(input.task, context);
  const { settings, stored } = task;
  return {
    ...resultOn(task),
    settings: Object.fromEntries(NAMES.map((name) => [name, settings[name] ?? null])),
    set: NAMES.filter((name) => name in stored.settings),
    byStratum: settings.byStratum as SettingsResult['byStratum'],
    sizes: batchSizes(settings),
  };
}

async function store(task: Task, set: GivenSettings, reset: string[], given?: string): Promise<void> {
  const changed = (before: object = {}) => ({
    ...Object.fromEntries(Object.entries(before).filter(([name]) => !reset.includes(name))),
    ...set,
  });
  const stratum = given === undefined ? null : checkedStratum(given, [...Object.keys(set), ...reset]);
  const { byStratum } = task.settings;
  const strata = Object.entries(
    stratum ? { ...byStratum, [stratum]: changed(byStratum[stratum]) } : byStratum,
  );
  const settings: StoredSettings = {
    ...(stratum ? task.stored.settings : changed(task.stored.settings)),
    byStratum: Object.fromEntries(strata.filter(([, own]) => Object.keys(own).length > 0)),
  };
  task.classes.scale(withDefaults(settings).order);
  if (
    [...Object.keys(set), ...reset].every(
      (name) => name in servingFields.shape || name in labellingFields.shape,
    )
  )
    await writeSettings(task, settings);
  else await touchTraffic(task, { settings });
  await record(task, 'settings', { stratum, set, reset });
}

function checkedStratum(given: string, names: readonly string[]): string {
  const [, column, value] = /^([^=]+)=(.+)$/.exec(given) ?? [];
  if (!value)
    throw new InputError(
      'usage',
      `${shown(given)} does not name a stratum.`,
      'Write it as column=value, such as channel=speech or language=es.',
    );
  const foreign = names.find((name) => !STRATUM_SETTINGS.some((own) => own === name));
  if (foreign)
    throw new InputError(
      'usage',
      `${flagOf(foreign)} is for the whole task.`,
      `A stratum may have its own ${list(STRATUM_SETTINGS.map(flagOf))}.`,
    );
  return stratumName(column, value);
}

function settingNamed(given: string): string {
  const name = NAMES.find((own) => nameKey(own) === nameKey(given));
  if (name) return name;
  throw new InputError(
    'usage',
    `There is no setting ${shown(given)}.`,
    '"stilltrue settings --help" lists them.',
  );
}

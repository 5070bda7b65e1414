import type { z } from 'zod';
import type { RowInput } from './formats/open-rows.js';
import { type Context, type Operation, parseInput, type WorkspaceContext } from './operations/operation.js';
import {
  evaluateTasteOperation,
  replayOperation,
  tasteStatusOperation,
} from './operations/taste/evidence.js';
import {
  profileOperation,
  recommendManyOperation,
  rerankOperation,
  similarOperation,
} from './operations/taste/serving.js';

function onFiles<Shape extends z.ZodRawShape, Output extends z.ZodType>(
  operation: Operation<z.ZodObject<Shape, z.core.$strict>, Output, WorkspaceContext>,
) {
  return async ({
    onProgress,
    ...input
  }: Omit<z.input<typeof operation.input>, 'catalogue'> & { events: RowInput } & Context): Promise<
    z.output<Output>
  > => {
    const schema = (operation.input as z.ZodObject).omit({ catalogue: true });
    return operation.run(parseInput(schema, input) as never, { onProgress } as WorkspaceContext);
  };
}

/** The `taste` commands on files or arrays, with their flags in camel case. A catalogue's are `workspace.call`'s. */
export const taste = {
  recommend: onFiles(recommendManyOperation),
  rerank: onFiles(rerankOperation),
  similar: onFiles(similarOperation),
  profile: onFiles(profileOperation),
  status: onFiles(tasteStatusOperation),
  replay: onFiles(replayOperation),
  evaluate: onFiles(evaluateTasteOperation),
};

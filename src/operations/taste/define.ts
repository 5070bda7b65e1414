import type { z } from 'zod';
import type { Operation, WorkspaceContext } from '../operation.js';
import * as taste from './taste-fields.js';

/** It reads no task, so it need not wait for answered texts. Given files and no catalogue, it needs no workspace. */
export function defineCatalogueOperation<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output, WorkspaceContext>,
): Operation<Input, Output, WorkspaceContext> {
  return operation;
}

type OfFiles = keyof typeof taste.origin.shape;
type OnCatalogue<Shape, Dropped extends string> = z.ZodObject<
  Omit<Shape, OfFiles | Dropped> & { catalogue: typeof taste.catalogue },
  z.core.$strict
>;

/** The same operation for a server: on a catalogue, and less the fields in `dropped`. */
export function onCatalogue<
  Shape extends z.ZodRawShape,
  Output extends z.ZodType,
  Dropped extends string = never,
>(
  operation: Operation<z.ZodObject<Shape, z.core.$strict>, Output, WorkspaceContext>,
  ...dropped: Dropped[]
): Operation<OnCatalogue<Shape, Dropped>, Output, WorkspaceContext> {
  const names = [...Object.keys(taste.origin.shape), ...dropped].filter(
    (name) => name in operation.input.shape,
  );
  const input = (operation.input as z.ZodObject).omit(
    Object.fromEntries(names.map((name) => [name, true])) as never,
  );
  return { ...operation, input: input.extend({ catalogue: taste.catalogue }) } as never;
}
